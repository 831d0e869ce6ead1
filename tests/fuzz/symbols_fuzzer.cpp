// Whatever lies where libjvm.so should, the search for its region ends after a bounded number of reads.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "perfdata/finder/hotspot_memory.hpp"
#include "tests/support/library_image.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const auto image = testing::memory_of({reinterpret_cast<const char*>(data), size});
    int reads = 0;
    const perfdata::finder::Memory counted{[&](std::uint64_t address, std::span<char> buffer) {
        if (++reads > 50'000) {
            std::abort();
        }
        return image.read(address, buffer).size();
    }};
    const auto region = perfdata::finder::find_perf_memory(counted, testing::image_base);
    if (region && region->start + region->bytes < region->start) {
        std::abort();
    }
    return 0;
}
