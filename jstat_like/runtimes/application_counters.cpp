#include "jstat_like/runtimes/application_counters.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <unordered_map>

namespace pdstat {

bool is_runtimes_name(std::string_view name) {
    using namespace std::string_view_literals;
    constexpr std::array runtime_prefixes{"sun."sv, "java."sv, "com.sun."sv, "jdk."sv,
                                          perfdata::names::publisher_prefix};
    return std::ranges::any_of(runtime_prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

bool is_applications(const perfdata::Entry& entry) {
    return !entry.is_text() && !is_runtimes_name(entry.name);
}

void ApplicationCounters::read(const Counters& counters, ApplicationFigures& figures,
                               const std::vector<bool>& taken) {
    const perfdata::Snapshot& snapshot = counters.snapshot();
    if (entries_.changed(snapshot)) {
        pick(snapshot, taken);
    }
    figures.kinds = kinds_;
    figures.dropped = dropped_;
    figures.ticks_per_second = counters.amount(perfdata::names::frequency).value_or(0);
    figures.values.reserve(picked_.size());
    for (Picked& one : picked_) {
        const std::int64_t value = snapshot[one.position].integer;
        figures.values.push_back((*kinds_)[figures.values.size()].is_total ? one.total(value) : value);
    }
}

void ApplicationCounters::pick(const perfdata::Snapshot& snapshot, const std::vector<bool>& taken) {
    std::unordered_map<std::string_view, Rising<std::int64_t>> totals;
    for (std::size_t at = 0; at < picked_.size(); ++at) {
        totals[(*kinds_)[at].name] = picked_[at].total;
    }
    std::vector<CounterKind> kinds;
    picked_.clear();
    dropped_ = 0;
    for (std::size_t position = 0; position < snapshot.size(); ++position) {
        const perfdata::Entry entry = snapshot[position];
        if (!is_applications(entry) || (position < taken.size() && taken[position])) {
            continue;
        }
        if (kinds.size() == most_application_counters || entry.name.empty() ||
            entry.name.size() > longest_name) {
            ++dropped_;
            continue;
        }
        kinds.push_back(
            {std::string{entry.name}, entry.units, entry.variability == perfdata::Variability::monotonic});
        picked_.push_back({position, totals[entry.name]});
    }
    kinds.shrink_to_fit();
    picked_.shrink_to_fit();
    kinds_ = std::make_shared<const std::vector<CounterKind>>(std::move(kinds));
}

}  // namespace pdstat
