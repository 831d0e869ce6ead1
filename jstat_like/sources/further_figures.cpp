#include "jstat_like/sources/further_figures.hpp"

#include <algorithm>
#include <ranges>
#include <string_view>
#include <unordered_set>

#include "jstat_like/runtimes/application_counters.hpp"

namespace pdstat {

void FurtherFigures::add_to(ApplicationFigures& figures, const Look& look, std::int64_t threads,
                            const Wanted& wanted) {
    // A search reads the memory map, which would double the cost of a sample. Most regions bring threads.
    if (std::exchange(threads_, threads) != threads || look.time >= search_due_) {
        search(look.pid);
        search_due_ = look.time + std::chrono::minutes{1};
    }
    if (members_.empty()) {
        return;
    }
    std::vector<std::vector<std::int64_t>> values{std::exchange(figures.values, {})};
    std::vector<Kinds> parts{figures.kinds};
    for (Member& member : members_) {
        Look further = look;
        further.region =
            member.region.sample({.bytes = wanted.most_region_bytes, .patience = wanted.patience});
        if (further.region == nullptr) {
            continue;
        }
        if (!member.runtime) {
            member.runtime = recognise_runtime(further, {.names = false, .activity = true});
        }
        Sample sample;
        member.runtime->read(further, sample);
        values.push_back(std::move(sample.application.values));
        parts.push_back(sample.application.kinds);
        figures.histograms.append_range(sample.application.histograms | std::views::as_rvalue);
        figures.dropped += sample.application.dropped;
        figures.ticks_per_second =
            figures.ticks_per_second != 0 ? figures.ticks_per_second : sample.application.ticks_per_second;
    }
    if (parts != parts_) {
        join_kinds(std::move(parts));
    }
    figures.kinds = joined_;
    for (const auto [part, index] : origins_) {
        figures.values.push_back(values.at(part).at(index));
    }
    for (const auto& part : values) {
        figures.dropped += part.size();
    }
    figures.dropped -= origins_.size();
}

void FurtherFigures::search(pid_t pid) {
    std::vector<Member> known = std::exchange(members_, {});
    for (perfdata::finder::FurtherRegion& region : perfdata::finder::find_further_regions(pid)) {
        const auto same = std::ranges::find_if(
            known, [&](const Member& member) { return member.region.location() == region.location(); });
        members_.push_back(same != known.end() ? std::move(*same) : Member{std::move(region)});
    }
}

void FurtherFigures::join_kinds(std::vector<Kinds> parts) {
    parts_ = std::move(parts);
    origins_.clear();
    std::vector<CounterKind> joined;
    std::unordered_set<std::string_view> taken;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        for (std::size_t index = 0; parts_[part] && index < parts_[part]->size(); ++index) {
            const CounterKind& kind = (*parts_[part])[index];
            if (joined.size() < most_application_counters && taken.insert(kind.name).second) {
                joined.push_back(kind);
                origins_.push_back({part, index});
            }
        }
    }
    joined_ = std::make_shared<const std::vector<CounterKind>>(std::move(joined));
}

}  // namespace pdstat
