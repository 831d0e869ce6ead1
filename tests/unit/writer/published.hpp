#pragma once

#include <doctest/doctest.h>
#include <perfdata/gc.hpp>

#include <chrono>
#include <ctime>
#include <optional>
#include <string_view>
#include <thread>

#include "perfdata/os/cpu_clock.hpp"

namespace testing {

using namespace std::chrono_literals;

/// A region, without a thread by default, and a reader of its file.
struct Published {
    explicit Published(perfdata::RegionOptions options = {.period = 0ms}) : region{std::move(options)} {}

    /// What a reader sees after a tick.
    const perfdata::Snapshot& publish() {
        region.publish();
        return reader.sample();
    }

    perfdata::Region region;
    perfdata::Reader reader = open_file();

private:
    /// On a busy machine, opening a region may give up waiting for its thread to make the file.
    [[nodiscard]] perfdata::Reader open_file() const {
        if (region.status().placement == perfdata::Placement::none) {
            region.publish();
        }
        return perfdata::Reader::open(region.status().path);
    }
};

/// A number that must be there.
inline std::int64_t number(const perfdata::Snapshot& snapshot, std::string_view name) {
    if (const auto value = snapshot.integer(name)) {
        return *value;
    }
    FAIL("no number named " << std::string{name});
    return 0;
}

inline std::chrono::nanoseconds time_of(const perfdata::Snapshot& snapshot, std::string_view name) {
    return std::chrono::nanoseconds{number(snapshot, name)};
}

inline std::chrono::nanoseconds own_cpu_time() {
    return perfdata::os::read_cpu_clock(CLOCK_THREAD_CPUTIME_ID).value_or(0ns);
}

/// Uses at least this much CPU time.
inline void burn(std::chrono::nanoseconds time) {
    for (const auto end = own_cpu_time() + time; own_cpu_time() < end;) {
    }
}

/// Whether `condition` comes to hold within 30 s.
template <typename Condition>
bool eventually(const Condition& condition) {
    const auto deadline = std::chrono::steady_clock::now() + 30s;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

/// The code of the Error that `action` throws.
template <typename Action>
std::optional<perfdata::Errc> error_of(const Action& action) {
    try {
        action();
    } catch (const perfdata::Error& error) {
        return error.code();
    }
    return std::nullopt;
}

}  // namespace testing
