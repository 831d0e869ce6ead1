#include "jstat_like/sources/recording/continuity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <utility>

#include "jstat_like/common/times.hpp"
#include "jstat_like/runtimes/pause_queue.hpp"

namespace pdstat::recording {
namespace {

std::optional<std::string> gap_between(const Moment& before, const Moment& now) {
    const auto elapsed = now.since_boot - before.since_boot;
    std::string_view cause;
    if (now.header.host != before.header.host) {
        cause = "; what follows is from another machine";
    } else if (now.header.boot_id != before.header.boot_id) {
        cause = "; the machine was rebooted";
    } else if (now.header.started != before.header.started) {
        cause = "; the recorder was restarted";
    } else if (elapsed.count() >= 0 && elapsed <= 2 * now.header.interval + std::chrono::seconds{1}) {
        return std::nullopt;
    }
    return fmt::format("gap from {} to {}{}", date_and_time_text(before.frame.time),
                       date_and_time_text(now.frame.time), cause);
}

std::optional<std::string> clock_shift_between(const Moment& before, const Moment& now) {
    const Seconds shift = Seconds{now.frame.time - before.frame.time} - (now.since_boot - before.since_boot);
    if (now.header.boot_id != before.header.boot_id || std::chrono::abs(shift) < least_clock_shift) {
        return std::nullopt;
    }
    return fmt::format("the clock was set {} by {:.0f} s after {}", shift.count() < 0 ? "back" : "forward",
                       std::abs(shift.count()), date_and_time_text(before.frame.time));
}

/// Appends, and merges pauses once there are very many.
void append_pauses(std::vector<Pause>& pauses, std::vector<Pause> more) {
    constexpr std::size_t most_pauses = 16384;
    pauses.append_range(more | std::views::as_rvalue);
    if (pauses.size() > most_pauses) {
        PauseQueue queue;
        for (Pause& pause : pauses) {
            queue.add(std::move(pause));
        }
        pauses = queue.take();
    }
}

}  // namespace

std::optional<std::string> Continuity::next(Moment& moment) {
    auto remark = before_ ? gap_between(*before_, moment) : std::nullopt;
    if (remark) {
        interrupted_ = present_;
    }
    if (const auto shift = before_ ? clock_shift_between(*before_, moment) : std::nullopt) {
        remark = remark ? fmt::format("{}; {}", *remark, *shift) : *shift;
    }
    for (Sample& sample : moment.frame.samples) {
        sample.follows_gap = interrupted_.erase(sample.key) > 0;
    }
    end_absent(moment.frame);
    before_ = {moment.header, moment.since_boot, {.time = moment.frame.time}};
    return remark;
}

void Continuity::end_absent(Frame& frame) {
    std::set<ProcessKey> absent = std::exchange(present_, {});
    for (const Sample& sample : frame.samples) {
        absent.erase(sample.key);
        present_.insert(sample.key);
    }
    std::erase_if(frame.ended, [&](const Ended& ended) { return absent.erase(ended.key) == 0; });
    std::set<pid_t> skipped;
    for (const Skipped& one : frame.skipped) {
        skipped.insert(one.pid);
    }
    for (const ProcessKey& key : absent) {
        if (skipped.erase(key.pid) > 0) {
            present_.insert(key);
        } else {
            frame.ended.push_back({key});
        }
    }
    std::erase_if(interrupted_, [this](const ProcessKey& key) { return !present_.contains(key); });
}

void absorb(Frame& later, Frame earlier) {
    std::map<ProcessKey, Sample*> older;
    for (Sample& sample : earlier.samples) {
        older.emplace(sample.key, &sample);
    }
    for (Sample& sample : later.samples) {
        const auto found = older.extract(sample.key);
        if (!found) {
            continue;
        }
        Sample& before = *found.mapped();
        sample.follows_gap = sample.follows_gap || before.follows_gap;
        if (before.pauses) {
            append_pauses(*before.pauses, std::move(sample.pauses).value_or(std::vector<Pause>{}));
            sample.pauses = std::move(before.pauses);
        }
    }
    for (Ended& ended : later.ended) {
        if (const auto found = older.extract(ended.key); found && found.mapped()->pauses) {
            std::vector<Pause> pauses = std::move(found.mapped()->pauses).value_or(std::vector<Pause>{});
            append_pauses(pauses, std::move(ended.pauses));
            ended.pauses = std::move(pauses);
        }
    }
    if (earlier.ended.size() < most_items_in_moment) {
        earlier.ended.append_range(later.ended | std::views::as_rvalue);
    }
    later.ended = std::move(earlier.ended);
}

}  // namespace pdstat::recording
