// One process, followed from sample to sample.
#pragma once

#include <sys/types.h>
#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <chrono>
#include <optional>

#include "perfdata/finder/location.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/sampler.hpp"

namespace perfdata::finder {

/// Keeps to one process, whatever becomes of its pid, and finds its region again when that moves.
/// The messages of its errors do not name the process.
class Target {
public:
    /// Searches for the region unless `access` gives it. Throws Error.
    Target(pid_t pid, const reader::Limits& limits, std::optional<Access> access = std::nullopt);

    /// See Reader::sample().
    const Snapshot& sample();

    /// Closes the descriptors. The next sample opens them again, which costs far less than a search.
    void close() noexcept;

    [[nodiscard]] pid_t pid() const noexcept { return pid_; }
    /// As of the end of the latest sample.
    [[nodiscard]] const proc::Stat& stat() const noexcept { return stat_; }
    /// The latest sample.
    [[nodiscard]] const Snapshot& snapshot() const noexcept { return sampler_.snapshot(); }

private:
    bool try_sample();
    bool relocate();
    void check_process();
    [[nodiscard]] std::optional<proc::Stat> stat_if_alive();
    [[nodiscard]] std::chrono::milliseconds patience_with(const Error& error) const;

    pid_t pid_;
    reader::Limits limits_;
    os::Descriptor stat_file_;
    proc::Stat stat_;
    std::optional<Access> access_;
    reader::Sampler sampler_;
    bool heals_ = false;    // the writer is ours, which rebuilds a damaged file
    bool failing_ = false;  // the latest sample threw
};

}  // namespace perfdata::finder
