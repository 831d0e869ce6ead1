#include "perfdata/proc/thread_census.hpp"

#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "perfdata/proc/threads.hpp"

namespace perfdata::proc {
namespace {

// A listing can skip a thread while others exit. A whole one now and then finds it, and forgets the dead.
constexpr std::size_t looks_between_whole_listings = 64;

// The kernel walks all threads to reach a position, so a longer tail costs less than a second try.
constexpr std::size_t shortest_tail = 24;

constexpr std::size_t dot_entries = 2;

}  // namespace

std::vector<pid_t> ThreadCensus::newcomers(int tasks) {
    const std::size_t count = looks_++ % looks_between_whole_listings == 0 ? 0 : count_threads(tasks, "");
    for (std::size_t length = shortest_tail; length < count; length *= 8) {
        const std::vector<Thread> tail = list_from(tasks, count - length);
        const auto anchor =
            tail.empty() ? known_.rend() : std::ranges::find(known_.rbegin(), known_.rend(), tail[0]);
        if (anchor != known_.rend()) {
            return replace_tail(static_cast<std::size_t>(known_.rend() - anchor) - 1, tail);
        }
    }
    return replace_tail(0, list_from(tasks, 0));
}

std::vector<ThreadCensus::Thread> ThreadCensus::list_from(int tasks, std::size_t position) {
    std::vector<Thread> threads;
    ::lseek(tasks, static_cast<off_t>(position + dot_entries), SEEK_SET);
    ThreadIds ids{tasks};
    while (const auto id = ids.next()) {
        threads.push_back({*id, static_cast<std::uint32_t>(ids.inode())});
    }
    return threads;
}

std::vector<pid_t> ThreadCensus::replace_tail(std::size_t kept, const std::vector<Thread>& tail) {
    const auto old_tail = std::next(known_.begin(), static_cast<std::ptrdiff_t>(kept));
    std::sort(old_tail, known_.end());
    std::vector<pid_t> fresh;
    for (const Thread& thread : tail) {
        if (!std::binary_search(old_tail, known_.end(), thread)) {
            fresh.push_back(thread.id);
        }
    }
    known_.resize(kept);
    known_.insert(known_.end(), tail.begin(), tail.end());
    return fresh;
}

}  // namespace perfdata::proc
