// One process, followed from sample to sample.
#pragma once

#include <sys/types.h>
#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <chrono>
#include <cstdint>
#include <optional>

#include "perfdata/finder/location.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/sampler.hpp"

namespace perfdata::finder {

/// Samples one process, and never a later one with the same pid. It finds the region again if that moves.
/// The messages of its errors do not name the process.
///
/// A program has `Limits::start_up` in which to publish, counted from the start of its process, or from the
/// sample that finds it in place of another program. Until then the constructor and sample() wait for it.
class Target {
public:
    /// Searches for the region unless `access` gives it. Throws Error.
    Target(pid_t pid, const reader::Limits& limits, std::optional<Access> access = std::nullopt);

    /// See Reader::sample().
    const Snapshot& sample();

    /// Closes the descriptors. The next sample opens them again, which costs far less than a search.
    void close() noexcept;

    [[nodiscard]] pid_t pid() const noexcept { return pid_; }
    /// The process's state at the end of the latest sample. Its `image` changes with the program even if we
    /// may not trace the process.
    [[nodiscard]] const proc::Stat& stat() const noexcept { return stat_; }
    /// The latest sample.
    [[nodiscard]] const Snapshot& snapshot() const noexcept { return sampler_.snapshot(); }

private:
    /// What we know of the region. Only a located one is read without a search.
    enum class State : std::uint8_t {
        awaited,    // the program is new, and has given no sample yet
        located,    // nothing has gone wrong since it was found
        disturbed,  // an attempt has just failed, which the writer may be about to put right
        lost,       // we have given up on it once, and do not wait for it again
    };
    /// Who writes the region. This library's writer rebuilds a damaged file, so it is worth waiting for.
    enum class Writer : std::uint8_t { other, ours };

    template <typename Attempt>
    void persist(const Attempt& attempt);
    [[nodiscard]] std::chrono::nanoseconds patience_with(const Error& error) const;
    [[nodiscard]] bool is_program_new() const;
    void read_region();
    void copy_region();
    bool relocate();
    void check_process();
    void check_untraceable_program(const Access& access);
    void await_new_program();
    [[nodiscard]] std::optional<proc::Stat> stat_if_alive();

    pid_t pid_;
    reader::Limits limits_;
    os::Descriptor stat_file_;
    proc::Stat stat_;
    std::uint64_t kernel_image_ = 0;            // as the kernel shows it, which stat_.image need not be
    std::chrono::nanoseconds program_start_{};  // since boot
    std::optional<Access> access_;
    reader::Sampler sampler_;
    State state_ = State::awaited;
    Writer writer_ = Writer::other;
};

}  // namespace perfdata::finder
