#pragma once

#include <perfdata/export.h>
#include <perfdata/name_space.hpp>

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace perfdata {

namespace detail {
class OpenRegion;
}

/// How much a diagnostic matters.
enum class LogLevel { info = 1, warning = 2 };

/// How a Region is opened. The defaults suit most hosts.
struct RegionOptions {
    /// How often a thread of ours runs a tick, which copies the values to where readers find them: 1 ms to
    /// 1 hour. With zero there is no thread, and the program calls Region::publish().
    std::chrono::milliseconds period{100};

    /// The size of the file, 4 KiB to 64 MiB, rounded up to pages. A number takes its name and 32 bytes.
    std::size_t capacity_bytes = std::size_t{256} << 10;

    /// Leaves making the file to the first tick, so that opening never waits on the file system.
    bool open_in_background = false;

    /// Receives diagnostics, on the thread that publishes. Without it, PERFDATA_LOG sends them to stderr.
    std::function<void(LogLevel, std::string_view)> log{};
};

/// Where readers find a Region.
enum class Placement {
    none = 0,    ///< Nowhere: the values work only within the process.
    memory = 1,  ///< In a memfd, which pdstat reads but the JDK's tools do not.
    file = 2,    ///< In its file.
};

/// What the child of a fork does with the totals that it inherits: counters, histograms and the GC hooks'.
enum class Totals { carried_on, from_zero };

/// How publishing is going, as of the last tick.
struct RegionStatus {
    Placement placement = Placement::none;
    std::string path{};       ///< The file, or where it should be.
    std::string problem{};    ///< One line on what is wrong; empty if nothing is.
    std::size_t omitted = 0;  ///< Values that did not fit. They work, but readers do not see them.

    /// Whether every tool can read every value.
    [[nodiscard]] bool ok() const noexcept { return problem.empty(); }
};

/// This process's counters, published at `/tmp/hsperfdata_<user>/<pid>`. A process should have one.
///
/// Trouble with the file is never an error: the values work, and status() says what happened. Opening and
/// closing wait for the file system for a second at most, unless the period is zero; publish() waits for as
/// long as it takes. All functions may be called from any thread.
/// In the child of a fork, an inherited Region publishes nothing until reopen().
class PERFDATA_EXPORT Region : public NameSpace {
public:
    /// Throws Error if an option is out of range.
    explicit Region(RegionOptions options = {});
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    ~Region();

    /// Runs a tick now: when it returns, readers see all that happened before the call.
    void publish() const noexcept;

    /// Stops publishing and removes the file, as the destructor and `exit` do. It waits for a callback
    /// that is running, so hold no lock that a callback takes. No callback runs afterwards.
    void close() const noexcept;

    /// In the child of a fork, such as a daemon, carries on with the same values under the new pid.
    /// Call it before starting threads. In the process that is publishing them it does nothing.
    void reopen() const;

    /// The same, for a child such as a server's worker that may want to count for itself alone. Every handle
    /// keeps working, and variables and strings keep their values.
    void reopen(Totals totals) const;

    /// Replaces what jps shows: the command with its arguments, and the runtime's options (`jps -v`).
    /// The command starts as the process's command line, and an empty one leaves it as it is.
    void describe(std::string_view command, std::string_view runtime_options) const noexcept;

    /// How publishing is going.
    [[nodiscard]] RegionStatus status() const;

    /// The moment from which `sun.os.hrt.ticks` and other timestamps count.
    [[nodiscard]] std::chrono::steady_clock::time_point started() const noexcept;

private:
    explicit Region(std::shared_ptr<detail::OpenRegion> open);

    std::shared_ptr<detail::OpenRegion> open_;
};

}  // namespace perfdata
