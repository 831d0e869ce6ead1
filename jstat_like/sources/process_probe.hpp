// From one process to its samples.
#pragma once

#include <sys/types.h>
#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "jstat_like/runtimes/runtime.hpp"
#include "jstat_like/sample/frame.hpp"
#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/sources/further_figures.hpp"
#include "jstat_like/sources/kernel/kernel_meter.hpp"
#include "jstat_like/sources/program.hpp"
#include "perfdata/finder/target.hpp"
#include "perfdata/finder/temp_files.hpp"

namespace pdstat {

/// Follows one process, through every program that it runs. Any call may block. The messages of its errors
/// do not name the process.
class ProcessProbe {
public:
    using Clock = std::chrono::steady_clock;

    /// Null if the process has nothing to read, or has gone. It does not wait. Throws Error.
    [[nodiscard]] static std::unique_ptr<ProcessProbe> find(pid_t pid, const Wanted& wanted,
                                                            const perfdata::reader::Limits& limits,
                                                            perfdata::finder::TempFiles& temp_files);

    /// Waits for a process that has only just started. Throws Error if it has nothing to read.
    [[nodiscard]] static std::unique_ptr<ProcessProbe> attach(pid_t pid, const Wanted& wanted);

    /// For a process whose file systems do not answer. Null if it has mapped no region. Throws Error.
    [[nodiscard]] static std::unique_ptr<ProcessProbe> through_memory(pid_t pid, const Wanted& wanted);

    ProcessProbe(pid_t pid, const Wanted& wanted) : pid_{pid}, wanted_{wanted}, kernel_{pid, wanted} {}

    /// Throws Error: no_such_process once it has ended, and no_region if it lives on with nothing to read.
    [[nodiscard]] Sample sample(HostReadings& host);

    /// Takes one quick look between samples. An error is left for the next sample to meet.
    void follow();
    /// When that is next due.
    [[nodiscard]] Clock::time_point follow_due() const { return follow_due_; }

    /// Closes the descriptors. The next call opens them again.
    void close() noexcept;

    /// The region as of the latest call, if there is one.
    [[nodiscard]] const perfdata::Snapshot* region() const {
        return region_ ? &region_->snapshot() : nullptr;
    }

    /// Whether the process lives, and still runs the program of the latest sample.
    [[nodiscard]] bool runs_same_program() const;

    /// How the program of the latest sample ended. Call it once that has.
    [[nodiscard]] Ended ending(HostReadings& host) const;

private:
    /// Reads the region, and the process's state.
    [[nodiscard]] Look take_look();
    [[nodiscard]] ProcessKey key_of(const Look& look) const;
    void plan_follow(Clock::time_point now);

    pid_t pid_;
    Wanted wanted_;
    std::optional<perfdata::finder::Target> region_;
    perfdata::proc::Stat stat_;
    ProcessKey key_;
    std::optional<Program> program_;
    FurtherFigures further_;
    KernelMeter kernel_;
    Clock::time_point follow_due_ = Clock::time_point::max();
};

/// Why an error makes a listing skip a process.
[[nodiscard]] SkipReason reason_for(const perfdata::Error& error);

}  // namespace pdstat
