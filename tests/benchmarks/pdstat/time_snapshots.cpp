// time_snapshots COUNTERS: publishes that many, and prints how many microseconds each way to read them takes.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>
#include <perfdata/perfdata.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include "perfdata/os/file.hpp"

namespace {

using Clock = std::chrono::steady_clock;

/// Prints the median of several batches. `job` returns whether it got what it should.
void time(std::string_view name, const auto& job) {
    std::array<double, 9> batches{};
    for (double& batch : batches) {
        const auto began = Clock::now();
        int runs = 0;
        for (; runs == 0 || Clock::now() - began < std::chrono::milliseconds{20}; ++runs) {
            if (!job()) {
                throw std::runtime_error{fmt::format("{} went wrong", name)};
            }
        }
        batch = std::chrono::duration<double, std::micro>{Clock::now() - began}.count() / runs;
    }
    std::ranges::sort(batches);
    fmt::print("{} {}\n", name, batches[batches.size() / 2]);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::size_t count = argc == 2 ? std::stoul(argv[1]) : 10;
    const perfdata::Region region{{.period = {}, .capacity_bytes = 16 << 20}};
    std::vector<std::string> names(count);
    for (std::size_t index = 0; index < count; ++index) {
        names[index] = fmt::format("app.shard{}.requests", index);
        region.counter(names[index], perfdata::Units::events).add(1);
    }
    region.publish();

    perfdata::Reader reader = perfdata::Reader::attach(::getpid());
    const perfdata::Snapshot snapshot = reader.sample();
    const perfdata::os::Descriptor file =
        perfdata::os::open_at(AT_FDCWD, region.status().path.c_str(), O_RDONLY);
    std::vector<char> buffer(snapshot.bytes().size());
    time("pread", [&] { return perfdata::os::read_start(file.get(), buffer).has_value(); });
    time("again", [&] { return reader.sample().size() > count; });
    time("first", [&] { return perfdata::Reader::attach(::getpid()).sample().size() > count; });
    time("find_all", [&] {
        return std::ranges::all_of(names, [&](const auto& name) { return snapshot.integer(name) == 1; });
    });
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
