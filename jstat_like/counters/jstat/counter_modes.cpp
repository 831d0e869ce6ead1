#include "jstat_like/counters/jstat/counter_modes.hpp"

#include <algorithm>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/counter_lines.hpp"
#include "jstat_like/counters/jstat/name_pattern.hpp"
#include "jstat_like/counters/jstat/rows.hpp"
#include "jstat_like/counters/sorted_counters.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"
#include "perfdata/reader/prologue_entries.hpp"

namespace pdstat::jstat {
namespace {

using perfdata::Entry;
using perfdata::Snapshot;

std::vector<Entry> select(const Snapshot& snapshot, const Arguments& arguments, const NamePattern& pattern) {
    std::vector<Entry> counters = SortedCounters{snapshot}.all();
    std::erase_if(counters, [&](const Entry& entry) {
        return (!entry.supported && !arguments.show_unsupported) || !pattern.matches(entry.name);
    });
    if (arguments.descending) {
        std::ranges::reverse(counters);
    }
    return counters;
}

Cell cell_of(const Snapshot& snapshot, std::string_view name) {
    auto entry = snapshot.find(name);
    if (!entry) {
        const auto made_up = perfdata::reader::prologue_entries(snapshot);
        const auto* found = std::ranges::find(made_up, name, &Entry::name);
        if (found == made_up.end()) {
            return {};
        }
        entry = *found;
    }
    return entry->is_text() ? Cell{.kind = Cell::Kind::text, .text = std::string{entry->text}}
                            : Cell{.kind = Cell::Kind::number, .text = std::to_string(entry->integer)};
}

std::vector<std::string> names_of(std::span<const Entry> counters) {
    std::vector<std::string> names;
    names.reserve(counters.size());
    for (const Entry& entry : counters) {
        names.emplace_back(entry.name);
    }
    return names;
}

/// Rows with a column for each of some counters.
class CounterTable {
public:
    CounterTable(const Arguments& arguments, std::vector<std::string> names)
        : names_{std::move(names)}, rows_{arguments, headings()} {}

    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

    [[nodiscard]] std::string next(const Snapshot& snapshot) {
        std::vector<Cell> cells;
        cells.reserve(names_.size());
        for (const std::string& name : names_) {
            cells.push_back(cell_of(snapshot, name));
        }
        return cells.empty() ? "" : rows_.next(cells);
    }

private:
    [[nodiscard]] std::vector<Heading> headings() const {
        std::vector<Heading> headings;
        headings.reserve(names_.size());
        for (const std::string& name : names_) {
            headings.push_back({.header = name});
        }
        return headings;
    }

    std::vector<std::string> names_;
    Rows rows_;
};

/// The state of `-name` between samples.
class RawSampling {
public:
    explicit RawSampling(const Arguments& arguments)
        : arguments_{arguments}, pattern_{arguments.pattern.value_or("")}, table_{arguments, {}} {}

    /// Picks the columns from the first sample, and gives the text that comes before the table.
    [[nodiscard]] std::string begin(const Snapshot& snapshot) {
        update_columns(snapshot);
        if (!arguments_.constants || arguments_.format != Format::text) {
            return "";
        }
        std::vector<Entry> constants = select(snapshot, arguments_, pattern_);
        std::erase_if(constants, [](const Entry& entry) { return !is_constant(entry); });
        return counter_lines(constants, arguments_.verbose) +
               (constants.empty() || !has_columns() ? "" : "\n");
    }

    [[nodiscard]] bool has_columns() const { return !table_.names().empty(); }

    [[nodiscard]] std::string next(const Snapshot& snapshot) {
        if (arguments_.format != Format::csv) {
            update_columns(snapshot);
        }
        return table_.next(snapshot);
    }

private:
    static bool is_constant(const Entry& entry) {
        return entry.variability == perfdata::Variability::constant;
    }

    void update_columns(const Snapshot& snapshot) {
        if (!entries_.changed(snapshot)) {
            return;
        }
        std::vector<Entry> counters = select(snapshot, arguments_, pattern_);
        // JSON and CSV have no place for constants but the rows.
        const bool with_constants = arguments_.constants && arguments_.format != Format::text;
        std::erase_if(counters, [&](const Entry& entry) {
            return is_constant(entry) ? !with_constants : entry.is_text() && !arguments_.strings;
        });
        if (auto names = names_of(counters); names != table_.names()) {
            table_ = CounterTable{arguments_, std::move(names)};
        }
    }

    Arguments arguments_;
    NamePattern pattern_;
    CounterTable table_;
    EntryWatch entries_;
};

}  // namespace

void print_counters(const Arguments& arguments) {
    const NamePattern pattern{arguments.pattern.value_or("")};
    RegionStream region{resolve_target(arguments.vmid)};
    region.play({}, [&](const Snapshot& snapshot) {
        const std::vector<Entry> counters = select(snapshot, arguments, pattern);
        if (arguments.mode == Mode::list) {
            std::string lines;
            for (const Entry& entry : counters) {
                lines.append(for_stdout(entry.name)).append("\n");
            }
            print(lines);
        } else if (arguments.format == Format::csv) {
            print(CounterTable{arguments, names_of(counters)}.next(snapshot));
        } else {
            print(arguments.format == Format::json ? counters_object(counters).line()
                                                   : counter_lines(counters, arguments.verbose));
        }
    });
}

void sample_counters(const Arguments& arguments) {
    RawSampling sampling{arguments};
    RegionStream region{resolve_target(arguments.vmid)};
    print(sampling.begin(region.sample()));
    if (sampling.has_columns()) {
        region.play(arguments.schedule, [&](const Snapshot& snapshot) { print(sampling.next(snapshot)); });
    }
}

}  // namespace pdstat::jstat
