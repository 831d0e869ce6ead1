#include "jstat_like/runtimes/published/pause_log.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "perfdata/os/text.hpp"

namespace pdstat::published {
namespace {

constexpr std::size_t most_log_pages = 16;

/// Nothing unless it is small enough for two to add up without overflow.
std::optional<std::int64_t> take_log_field(std::string_view& entry) {
    const auto number = perfdata::os::parse_integer<std::int64_t>(perfdata::os::take_until(entry, ','));
    return number >= 0 && number < std::int64_t{1} << 61 ? number : std::nullopt;
}

std::optional<LoggedPause> parse_logged_pause(std::string_view entry) {
    std::array<std::int64_t, 5> fields{};
    for (std::int64_t& field : fields) {
        field = take_log_field(entry).value_or(-1);
    }
    const auto [sequence, collector, cause, start, length] = fields;
    if (std::ranges::min(fields) < 0 || collector >= std::ssize(perfdata::names::collectors)) {
        return std::nullopt;
    }
    return LoggedPause{
        sequence, static_cast<std::size_t>(collector), cause, start, length, take_log_field(entry)};
}

}  // namespace

std::vector<LoggedPause> PauseLog::read(const perfdata::Snapshot& snapshot, std::int64_t after,
                                        std::int64_t last) {
    if (entries_.changed(snapshot)) {
        pages_.clear();
        for (std::size_t page = 0; page < most_log_pages; ++page) {
            if (const auto position = snapshot.position(std::string{perfdata::names::pause_log_prefix} +
                                                        std::to_string(page))) {
                pages_.push_back(*position);
            }
        }
    }
    std::vector<LoggedPause> pauses;
    for (const std::size_t position : pages_) {
        std::string_view page = snapshot[position].text.substr(0, longest_text_counter);
        // A page's last entry is its newest.
        if (std::string_view newest = page.substr(page.rfind(' ') + 1); take_log_field(newest) <= after) {
            continue;
        }
        while (!page.empty()) {
            const auto pause = parse_logged_pause(perfdata::os::take_until(page, ' '));
            if (pause && pause->sequence > after && pause->sequence <= last) {
                pauses.push_back(*pause);
            }
        }
    }
    std::ranges::sort(pauses, {}, &LoggedPause::sequence);
    const auto same = [](const auto& one, const auto& other) { return one.sequence == other.sequence; };
    // NOLINTNEXTLINE(modernize-use-ranges): Clang 14 cannot compile its subrange
    pauses.erase(std::unique(pauses.begin(), pauses.end(), same), pauses.end());
    return pauses;
}

}  // namespace pdstat::published
