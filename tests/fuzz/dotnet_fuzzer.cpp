// Whatever lies where a .NET runtime should, the search for its figures ends after a bounded number of reads,
// and no total falls. The two halves of the input are the process's memory at two moments.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "jstat_like/runtimes/dotnet/gc_totals.hpp"
#include "jstat_like/runtimes/dotnet/interpreter.hpp"
#include "jstat_like/runtimes/dotnet/pause_log.hpp"
#include "jstat_like/runtimes/dotnet/runtime_module.hpp"
#include "jstat_like/runtimes/unsupported.hpp"
#include "tests/support/library_image.hpp"

namespace {

namespace dotnet = pdstat::dotnet;

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

void follow(const dotnet::GcAddresses& addresses, std::span<const std::string_view> moments) try {
    const dotnet::GcStateReader reader{addresses};
    dotnet::GcTotals totals;
    dotnet::PauseLog log;
    pdstat::Seconds paused{};
    constexpr dotnet::Microseconds now{1'000'000};
    for (const std::string_view moment : moments) {
        const auto memory = testing::memory_of(moment);
        const auto state = reader.read(testing::gather_from(memory), true);
        if (!state) {
            return;
        }
        const auto total = pdstat::value_of(totals.stops(*state, now).paused).value_or(pdstat::Seconds{-1});
        require(std::exchange(paused, total) <= total);
        require(std::ranges::all_of(totals.collections(*state),
                                    [](const auto& kind) { return kind.count >= 0; }));
        require(totals.memory(*state).heap.committed.value_or(0) >= 0);
        log.observe(*state, {}, now);
        for (const pdstat::Pause& pause : log.take()) {
            require(pause.count > 0 && pause.length.value >= pdstat::Seconds{} &&
                    pause.length.value <= total);
        }
    }
} catch (const pdstat::Unsupported&) {
    return;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input{reinterpret_cast<const char*>(data), size};
    const std::array moments{input.substr(0, size / 2), input.substr(size / 2)};
    const auto image = testing::memory_of(input);
    std::size_t reads = 0;
    const perfdata::finder::Memory counted{[&](std::uint64_t address, std::span<char> buffer) {
        require(++reads <= dotnet::Interpreter::most_reads);
        return image.read(address, buffer).size();
    }};
    if (const auto addresses =
            dotnet::find_gc_addresses(counted, testing::image_base, testing::image_base, 2)) {
        follow(*addresses, moments);
    }

    // Any bytes are also tried as a function, and as a module with a version.
    constexpr std::array<std::uint64_t, 2> arguments{testing::image_base, dotnet::Scratch::outputs};
    const auto outcome = dotnet::Interpreter{image}.call(testing::image_base, arguments);
    require(!outcome || outcome->loads.size() <= 2 * dotnet::Interpreter::most_steps);
    std::ignore = dotnet::read_version(image, testing::image_base);
    return 0;
}
