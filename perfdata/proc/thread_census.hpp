#pragma once

#include <sys/types.h>

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace perfdata::proc {

/// Finds the threads that a process has started since the last look, without listing all the others.
/// The kernel lists threads oldest first, so the new ones follow the youngest known one that still lives.
class ThreadCensus {
public:
    /// The live threads that no earlier call gave, oldest first. `tasks` is the process's open task
    /// directory, and its position is changed. A thread may be given again if the kernel has dropped its
    /// directory entry from the cache.
    [[nodiscard]] std::vector<pid_t> newcomers(int tasks);

private:
    struct Thread {
        pid_t id;
        std::uint32_t inode;  // all that the kernel uses of it
        auto operator<=>(const Thread&) const = default;
    };

    [[nodiscard]] static std::vector<Thread> list_from(int tasks, std::size_t position);
    [[nodiscard]] std::vector<pid_t> replace_tail(std::size_t kept, const std::vector<Thread>& tail);

    std::vector<Thread> known_;  // oldest first, with some that have ended
    std::size_t looks_ = 0;
};

}  // namespace perfdata::proc
