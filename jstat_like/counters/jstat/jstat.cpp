#include "jstat_like/counters/jstat/jstat.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/jstat/columns.hpp"
#include "jstat_like/counters/jstat/counter_modes.hpp"
#include "jstat_like/counters/jstat/name_pattern.hpp"
#include "jstat_like/counters/jstat/options_file.hpp"
#include "jstat_like/counters/jstat/rows.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat::jstat {
namespace {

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
    [[nodiscard]] std::vector<Column> columns(std::string_view option) const {
        if (const auto own = own_.find(option); own != own_.end()) {
            return own->second;
        }
        if (auto built_in = columns_of(option, show_unsupported_)) {
            return std::move(*built_in);
        }
        throw perfdata::Error{perfdata::Errc::invalid_argument,
                              fmt::format("Unknown option: -{}; `pdstat -options` lists them", option)};
    }

    /// A line for each option.
    [[nodiscard]] std::string listing() const {
        const auto built_in = listed_options(show_unsupported_);
        std::set<std::string_view> options{built_in.begin(), built_in.end()};
        for (const auto& table : own_) {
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

std::vector<Column> chosen_columns(const Catalogue& catalogue, const Arguments& arguments) {
    if (arguments.pattern) {
        const NamePattern checked{*arguments.pattern};  // jstat ignores it here, unless it is malformed
    }
    std::vector<Column> columns = catalogue.columns(arguments.option);
    if (arguments.timestamp) {
        columns.insert(columns.begin(), catalogue.columns(timestamp_option).front());
    }
    return columns;
}

void print_table(const Arguments& arguments) {
    const Catalogue catalogue{arguments};
    const std::vector<Column> columns = chosen_columns(catalogue, arguments);
    std::vector<Heading> headings;
    headings.reserve(columns.size());
    for (const Column& column : columns) {
        headings.push_back(
            {std::string{column.header}, column.width, column.header_align, column.value_align});
    }
    Rows rows{arguments, std::move(headings)};
    std::vector<Cell> cells(columns.size());
    RegionStream region{resolve_target(arguments.vmid)};
    region.play(arguments.schedule, [&](const perfdata::Snapshot& snapshot) {
        for (std::size_t at = 0; at < columns.size(); ++at) {
            cells[at] = make_cell(columns[at].formula.evaluate(snapshot), columns[at].decimals);
        }
        print(rows.next(cells));
    });
}

}  // namespace

bool is_mode_name(std::string_view word) {
    return word == "snap" || word == "list" || word == "options" || columns_of(word, false);
}

void run(const Arguments& arguments) {
    switch (arguments.mode) {
        case Mode::options:
            print(Catalogue{arguments}.listing());
            break;
        case Mode::table:
            print_table(arguments);
            break;
        case Mode::raw:
            sample_counters(arguments);
            break;
        default:
            print_counters(arguments);
    }
}

}  // namespace pdstat::jstat
