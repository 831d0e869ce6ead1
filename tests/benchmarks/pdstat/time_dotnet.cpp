// time_dotnet PID: prints how many microseconds it takes to read a .NET runtime's figures, at first and
// again.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <string>

#include "jstat_like/runtimes/runtime.hpp"

namespace {

using Clock = std::chrono::steady_clock;

/// The median of many runs.
double microseconds_for(const auto& job) {
    std::array<double, 501> times{};
    for (double& time : times) {
        const auto began = Clock::now();
        job();
        time = std::chrono::duration<double, std::micro>{Clock::now() - began}.count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
    const pdstat::Look look{.pid = argc == 2 ? std::stoi(argv[1]) : 0};
    std::unique_ptr<pdstat::Runtime> runtime;
    const auto read = [&] {
        pdstat::Sample sample;
        if (runtime) {
            runtime->read(look, sample);
        }
        if (!sample.stops.paused || !sample.memory.allocated) {
            throw std::runtime_error{"it has no figures"};
        }
    };
    const double first = microseconds_for([&] {
        runtime = pdstat::recognise_runtime(look, {.cpu = true, .memory = true, .pauses = true});
        read();
    });
    fmt::print("{} {}\n", first, microseconds_for(read));
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
