#include "jstat_like/runtimes/region_figures.hpp"

#include <algorithm>

#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/format/table_names.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;

constexpr std::size_t most_published_groups = 64;

}  // namespace

void read_product(const Counters& counters, Description& description) {
    description.product = counters.text(names::runtime_name);
    description.vendor = counters.text(names::runtime_vendor);
    description.version = counters.text(names::runtime_version);
}

std::vector<GroupCpu> GroupCounters::read(const Counters& counters, bool are_stale) {
    if (entries_.changed(counters.snapshot())) {
        for (const perfdata::Entry entry : counters.snapshot()) {
            if (entry.name.starts_with(names::group_cpu_prefix) && groups_.size() < most_published_groups &&
                entry.name.size() <= longest_name &&
                !std::ranges::contains(groups_, entry.name, &Group::counter)) {
                groups_.push_back({std::string{entry.name}});
            }
        }
    }
    std::vector<GroupCpu> groups;
    groups.reserve(groups_.size());
    for (Group& group : groups_) {
        groups.push_back(
            {.name = group.counter.substr(names::group_cpu_prefix.size()),
             .time = are_stale ? std::nullopt : figure_of(group.time(counters.time(group.counter)))});
    }
    return groups;
}

std::optional<Collections> CollectionCounters::read(const Counters& counters, std::size_t index,
                                                    bool counts_begun) {
    const names::CollectorNames& counter = names::collectors.at(index);
    const auto begun = counters.amount(counter.invocations);
    const auto time = begun ? counters.time(counter.time) : std::nullopt;
    if (!begun || !time) {
        return std::nullopt;
    }
    const bool is_pausing = !counts_begun && counters.amount(counter.last_entry_time) >
                                                 counters.amount(counter.last_exit_time).value_or(INT64_MAX);
    Totals& totals = totals_.at(index);
    return Collections{.name = std::string{counters.text(counter.name)},
                       .count = totals.count(*begun - (is_pausing ? 1 : 0)),
                       .time = totals.time(*time),
                       .cpu = totals.cpu(counters.time(counter.cpu_time))};
}

void add_collections(Collections collections, std::vector<Collections>& list) {
    collections.name = distinct_name(collections.name.empty() ? "unnamed" : collections.name, list);
    list.push_back(std::move(collections));
}

JavaActivity JavaCounters::read(const Counters& counters) {
    // HotSpot counts the classes from its shared archive apart.
    namespace classes = names::classes;
    return {.classes_loaded = classes_loaded_(
                plus_any(counters.amount(classes::loaded), counters.amount(classes::shared_loaded))),
            .classes_unloaded = classes_unloaded_(
                plus_any(counters.amount(classes::unloaded), counters.amount(classes::shared_unloaded))),
            .threads = counters.amount(names::live_threads),
            .daemon_threads = counters.amount(names::daemon_threads),
            .peak_threads = counters.amount(names::peak_threads),
            .started_threads = started_threads_(counters.amount(names::started_threads)),
            .compilation = compilation_(counters.time(names::compiler::time))};
}

}  // namespace pdstat
