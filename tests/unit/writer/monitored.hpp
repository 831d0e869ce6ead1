#pragma once

#include "tests/unit/writer/published.hpp"

namespace testing {

/// A Published with a monitor and two collectors.
struct Monitored : Published {
    using Published::Published;

    perfdata::GcMonitor gc{region};
    perfdata::Collector young = gc.collector(perfdata::CollectorKind::young, "Copy");
    perfdata::Collector marker = gc.collector(perfdata::CollectorKind::concurrent, "Mark");
};

/// Whether a charge is `burnt`, plus no more than starting a thread and calling hooks may cost.
inline bool is_about(std::chrono::nanoseconds charged, std::chrono::nanoseconds burnt) {
    INFO(charged.count() << " ns for " << burnt.count());
    return charged >= burnt && charged < burnt + 15ms;
}

/// Returns that time plus what the caller spent on starting the thread, which is milliseconds in an emulator.
inline std::chrono::nanoseconds burn_as(const perfdata::CpuGroup& group, std::chrono::nanoseconds time) {
    const auto began = own_cpu_time();
    std::jthread{[&] {
        CHECK(group.join());
        burn(time);
    }}.join();
    return time + own_cpu_time() - began;
}

/// Runs what burn_as() runs, outside any pause. An emulator takes tens of milliseconds to translate it once.
inline void warm_up_threads(const perfdata::GcMonitor& gc) { burn_as(gc.cpu_group("warm_up"), 0ms); }

}  // namespace testing
