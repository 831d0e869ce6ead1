#include "jstat_like/counters/jstat/jstat.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/jstat/columns.hpp"
#include "jstat_like/counters/jstat/counter_modes.hpp"
#include "jstat_like/counters/jstat/name_pattern.hpp"
#include "jstat_like/counters/jstat/options_file.hpp"
#include "jstat_like/counters/jstat/rows.hpp"
#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat::jstat {
namespace {

using perfdata::Errc;
using perfdata::Error;

/// The user's tables, and under them the built-in ones.
class Catalogue {
public:
    explicit Catalogue(const Arguments& arguments) : show_unsupported_{arguments.show_unsupported} {
        const char* home = ::secure_getenv("HOME");
        std::string path{arguments.home.value_or(home != nullptr ? home : "")};
        path += "/.jvmstat/jstat_options";
        text_ = perfdata::proc::read_whole(path.c_str());
        if (!text_.empty()) {
            own_ = parse_options_file(text_, path);
        }
    }
    Catalogue(const Catalogue&) = delete;
    Catalogue& operator=(const Catalogue&) = delete;

    /// The columns must not outlive the catalogue. Throws Error.
    [[nodiscard]] std::vector<Column> columns(std::string_view option, Edition edition) const {
        if (const auto own = own_.tables.find(option); own != own_.tables.end()) {
            return own->second;
        }
        auto built_in = columns_of(option, show_unsupported_, edition);
        // Where jstat would print the user's table, the built-in one must not pass for it.
        if (const auto mistake = own_.mistakes.find(option);
            mistake != own_.mistakes.end() && (!built_in || mistake->second.code() == Errc::limit_exceeded)) {
            throw Error{Errc::invalid_argument, mistake->second.what()};
        }
        if (!built_in) {
            const char* hint =
                own_.mistakes.empty() ? "`pdstat -options` lists them" : own_.mistakes.begin()->second.what();
            throw Error{Errc::invalid_argument, fmt::format("Unknown option: -{}; {}", option, hint)};
        }
        return std::move(*built_in);
    }

    /// Says why the user's table of that name is passed over, if it is.
    void warn_of_mistake(std::string_view option) const {
        if (const auto mistake = own_.mistakes.find(option); mistake != own_.mistakes.end()) {
            report(mistake->second.what());
        }
    }

    void warn_of_mistakes() const {
        for (const auto& mistake : own_.mistakes) {
            report(mistake.second.what());
        }
    }

    /// A line for each option.
    [[nodiscard]] std::string listing() const {
        const auto built_in = listed_options(show_unsupported_);
        std::set<std::string_view> options{built_in.begin(), built_in.end()};
        for (const auto& table : own_.tables) {
            options.insert(table.first);
        }
        options.erase(timestamp_option);
        std::string lines;
        for (const std::string_view option : options) {
            lines.append("-").append(option).append("\n");
        }
        return lines;
    }

private:
    bool show_unsupported_;
    std::string text_;
    UserTables own_;
};

std::vector<Column> chosen_columns(const Catalogue& catalogue, const Arguments& arguments, Edition edition) {
    std::vector<Column> columns = catalogue.columns(arguments.option, edition);
    if (arguments.timestamp) {
        columns.insert(columns.begin(), catalogue.columns(timestamp_option, edition).front());
    }
    return columns;
}

Rows rows_of(const Arguments& arguments, const std::vector<Column>& columns) {
    std::vector<Heading> headings;
    headings.reserve(columns.size());
    for (const Column& column : columns) {
        headings.push_back(
            {std::string{column.header}, column.width, column.header_align, column.value_align});
    }
    return {arguments, std::move(headings)};
}

void print_table(const Arguments& arguments, CalledAs called_as) {
    if (arguments.pattern) {
        const NamePattern checked{*arguments.pattern};  // jstat ignores it here, unless it is malformed
    }
    const Catalogue catalogue{arguments};
    std::vector<Column> columns = chosen_columns(catalogue, arguments, Edition::jdk25);
    catalogue.warn_of_mistake(arguments.option);
    std::optional<Rows> rows;
    std::vector<Cell> cells;
    EntryWatch entries;
    RegionStream region{resolve_target(arguments.vmid)};
    region.play(arguments.schedule, [&](const perfdata::Snapshot& snapshot) {
        if (!rows) {
            // A script that calls jstat on a JDK 8 was written for that JDK's jstat.
            if (called_as == CalledAs::jstat && hotspot::identify_jvm(Counters{snapshot}).version == 8) {
                columns = chosen_columns(catalogue, arguments, Edition::jdk8);
            }
            rows.emplace(rows_of(arguments, columns));
        }
        if (entries.changed(snapshot)) {
            for (Column& column : columns) {
                column.formula.look_up(snapshot);
            }
        }
        cells.clear();
        for (const Column& column : columns) {
            cells.push_back(make_cell(column.formula.evaluate(snapshot), column.decimals));
        }
        print(rows->next(cells));
    });
}

void print_options(const Arguments& arguments) {
    const Catalogue catalogue{arguments};
    catalogue.warn_of_mistakes();
    print(catalogue.listing());
}

}  // namespace

bool is_mode_name(std::string_view word) {
    return word == "snap" || word == "list" || word == "options" || columns_of(word, false, Edition::jdk25);
}

void run(const Arguments& arguments, CalledAs called_as) {
    switch (arguments.mode) {
        case Mode::options:
            print_options(arguments);
            break;
        case Mode::table:
            print_table(arguments, called_as);
            break;
        case Mode::raw:
            sample_counters(arguments);
            break;
        default:
            print_counters(arguments);
    }
}

}  // namespace pdstat::jstat
