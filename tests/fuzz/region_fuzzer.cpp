// Any bytes are either refused with an Error or give a sound snapshot, also when they replace other bytes
// under a reader that has indexed those. No snapshot breaks the reading of our own writer's figures.
#include <sys/mman.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "jstat_like/runtimes/published/published.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/os/file.hpp"
#include "perfdata/reader/prologue_entries.hpp"
#include "perfdata/reader/sampler.hpp"
#include "tests/support/region_builder.hpp"

namespace {

void require(bool condition) {
    if (!condition) {
        std::abort();
    }
}

/// A refusal is as good as a result.
template <typename Read>
bool succeeds(Read read) try {
    read();
    return true;
} catch (const perfdata::Error&) {
    return false;
}

void sample(perfdata::reader::Sampler& sampler, std::string_view bytes) {
    static const perfdata::os::Descriptor file{::memfd_create("fuzz", MFD_CLOEXEC)};
    require(::ftruncate(file.get(), 0) == 0 && ::pwrite(file.get(), bytes.data(), bytes.size(), 0) >= 0);
    const bool sampled = succeeds([&] {
        sampler.sample({.fd = file.get(), .capacity = bytes.size(), .live = true}, {.patience = {}});
    });
    require(sampled || sampler.snapshot().size() == 0);
    require(!sampled || perfdata::reader::prologue_entries(sampler.snapshot()).front().integer == 2);
    for (const perfdata::Entry& entry : sampler.snapshot()) {
        require(entry.name.size() + entry.text.size() < bytes.size());
    }
}

/// Reads the region after one that has had no pause, so that all in its log is new.
void read_as_published(const perfdata::Snapshot& region) {
    static const perfdata::Snapshot at_start = [] {
        testing::RegionBuilder builder;
        builder.add(perfdata::names::frequency, 1);
        for (const auto name :
             {perfdata::names::generation, perfdata::names::pause_count, perfdata::names::pause_time}) {
            builder.add(name, 0);
        }
        return testing::parse_region(builder.bytes());
    }();
    const auto runtime = pdstat::published::recognise(
        {.region = &at_start}, {.cpu = true, .memory = true, .pauses = true, .activity = true});
    for (const perfdata::Snapshot* each : {&at_start, &region}) {
        pdstat::Sample figures;
        runtime->read({.pid = 1, .region = each}, figures);
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes{reinterpret_cast<const char*>(data), size};
    succeeds([&] {
        const perfdata::Snapshot region = testing::parse_region(bytes);
        require(testing::is_sound(region));
        read_as_published(region);
    });
    perfdata::reader::Sampler sampler;
    sample(sampler, bytes.substr(0, size / 2));
    sample(sampler, bytes.substr(size / 2));
    sample(sampler, bytes);
    return 0;
}
