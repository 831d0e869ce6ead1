// What a source asks of the code that knows one kind of runtime.
#pragma once

#include <sys/types.h>
#include <perfdata/snapshot.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "jstat_like/sample/sample.hpp"
#include "jstat_like/sample/wanted.hpp"

namespace pdstat {

/// One look at a process, or at a region file.
struct Look {
    /// The thread through whose `/proc` directory to look: the pid, unless the main thread has ended. Zero
    /// for a file.
    pid_t pid = 0;
    /// Null for a runtime that has no region.
    const perfdata::Snapshot* region = nullptr;
    std::chrono::steady_clock::time_point time{};
    WallTime wall_time{};
    /// The process's age. Nothing for a file.
    std::optional<Seconds> uptime{};
    /// The open `/proc/PID/task`, and the threads that no earlier look has named, oldest first. Given only to
    /// Runtime::read() of a live process whose CPU is wanted.
    int tasks = -1;
    std::span<const pid_t> new_threads{};
};

/// Follows one program. It holds no descriptor between calls. Any call may block, and may throw Error.
class Runtime {
public:
    Runtime() = default;
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    virtual ~Runtime() = default;

    /// Sets the names and versions in `description`, the service name only if the runtime has a way to tell
    /// it, and all of `launch` but its command line, which is given if names are wanted. False if they may
    /// still change, as in a JVM that is starting; it is then called again for the next sample.
    virtual bool describe(const Look& look, Description& description, Launch& launch) = 0;

    /// Whether describe() would now say something else, although it said that it was final.
    [[nodiscard]] virtual bool has_new_names(const Look& /*look*/) const { return false; }

    /// Sets the runtime's figures that are wanted in a sample that has none yet.
    virtual void read(const Look& look, Sample& sample) = 0;

    /// Catches what the next read() would be too late for.
    virtual void follow(const Look& /*look*/) {}

    /// The pauses that follow() has caught since the latest read(), for a program that has ended.
    [[nodiscard]] virtual std::vector<Pause> take_last_pauses() { return {}; }

    /// How soon after the latest call follow() is due. Nothing if it is not needed. Periods that are
    /// 20 ms times a power of two let one wake-up serve many processes.
    [[nodiscard]] virtual std::optional<std::chrono::nanoseconds> follow_period() const {
        return std::nullopt;
    }
};

/// Gives a Runtime if it knows the process or region, and else null. It is tried on every process of a
/// listing, so it must turn others down in a few system calls. Throws Error for one that it cannot read, and
/// Unsupported for one that it does not understand.
using Recogniser = std::unique_ptr<Runtime> (*)(const Look& look, const Wanted& wanted);

/// Tries each recogniser in turn. Never null for a region.
[[nodiscard]] std::unique_ptr<Runtime> recognise_runtime(const Look& look, const Wanted& wanted);

/// A number that differs between two regions that one process has had.
[[nodiscard]] std::uint64_t region_birthmark(const perfdata::Snapshot& region);

}  // namespace pdstat
