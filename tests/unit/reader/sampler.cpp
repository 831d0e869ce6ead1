#include "perfdata/reader/sampler.hpp"

#include <doctest/doctest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "perfdata/format/names.hpp"
#include "perfdata/os/file.hpp"
#include "tests/support/region_builder.hpp"

namespace {

using namespace std::chrono_literals;
namespace names = perfdata::names;
using perfdata::Freshness;
using perfdata::format::Prologue;
using testing::RegionBuilder;

/// A region file and a sampler of it.
struct Sampled {
    static constexpr std::size_t capacity = 1 << 18;
    perfdata::os::Descriptor file{::memfd_create("test", MFD_CLOEXEC)};
    perfdata::reader::Sampler sampler;
    perfdata::reader::Limits limits{.patience = 20s};
    bool live = true;

    void store(const RegionBuilder& region) const {
        std::string bytes = region.bytes();
        bytes.resize(capacity);
        REQUIRE(::pwrite(file.get(), bytes.data(), capacity, 0) == capacity);
    }
    const perfdata::Snapshot& sample() {
        return sampler.sample({.fd = file.get(), .capacity = capacity, .live = live}, limits);
    }
};

RegionBuilder published(std::int64_t generation, std::chrono::nanoseconds period,
                        std::chrono::nanoseconds age) {
    RegionBuilder region;
    region.add(names::generation, generation);
    region.add(names::period, period.count());
    region.add(names::last_tick, (std::chrono::system_clock::now().time_since_epoch() - age) / 1ns);
    return region;
}

/// Sets all `values` to one number on each tick, and is preempted in the middle of some.
void publish(const std::atomic_flag& stop, char* region, std::size_t generation,
             std::span<const std::size_t> values) {
    const auto cell = [region](std::size_t at) {
        return std::atomic_ref{*reinterpret_cast<std::int64_t*>(region + at)};
    };
    for (std::int64_t tick = 1; !stop.test(); ++tick) {
        ++cell(generation);
        for (const std::size_t at : values) {
            cell(at) = tick;
            if (tick % 16 == 0 && at == values[values.size() / 2]) {
                std::this_thread::sleep_for(3ms);
            }
        }
        ++cell(generation);
        std::this_thread::sleep_for(100us);
    }
}

}  // namespace

TEST_CASE_FIXTURE(Sampled, "new entries keep old positions and the layout") {
    RegionBuilder region;
    const std::size_t first = region.add("first", 1);
    store(region);
    const std::uint64_t layout = sample().layout();
    for (int index = 0; index < 1000; ++index) {
        region.add("later." + std::to_string(index), index);
    }
    region.put<std::int64_t>(first, 2);
    store(region);
    const auto& snapshot = sample();
    CHECK(snapshot.layout() == layout);
    CHECK(snapshot[0].integer == 2);
    CHECK(snapshot.position("later.999") == 1000);
    CHECK(testing::is_sound(snapshot));
}

TEST_CASE_FIXTURE(Sampled, "another region in the same file gets another layout") {
    RegionBuilder before;
    before.add("a", 1);
    before.add("b", 2);
    store(before);
    const std::uint64_t layout = sample().layout();
    RegionBuilder after;
    after.add("b", 3);
    after.add("c", 4);
    store(after);
    const auto& snapshot = sample();
    CHECK(snapshot.layout() != layout);
    CHECK_FALSE(snapshot.find("a"));
    CHECK(snapshot.integer("b") == 3);
}

TEST_CASE_FIXTURE(Sampled, "entries beyond what the prologue counts are read") {
    RegionBuilder region;
    for (int index = 0; index < 100; ++index) {
        region.add(std::to_string(index), index);
    }
    region.put<std::int32_t>(offsetof(Prologue, used_bytes), 64);
    region.put<std::int32_t>(offsetof(Prologue, entry_count), 1);
    store(region);
    CHECK(sample().integer("99") == 99);
}

TEST_CASE_FIXTURE(Sampled, "a truncated file is an error and leaves no entries behind") {
    store(published(2, 100ms, 0s));
    CHECK(sample().size() == 3);
    REQUIRE(::ftruncate(file.get(), 100) == 0);
    CHECK_THROWS_WITH_AS(sample(), doctest::Contains("offset 100: truncated"), perfdata::Error);
    CHECK(sampler.snapshot().size() == 0);
}

TEST_CASE_FIXTURE(Sampled, "a region with more in use than the limit is refused") {
    RegionBuilder region;
    region.add_text("long", std::string(5000, 'x'));
    store(region);
    limits.bytes = region.bytes().size();
    CHECK(sample().size() == 1);
    --limits.bytes;
    CHECK_THROWS_WITH_AS(sample(), doctest::Contains("over the limit"), perfdata::Error);
}

TEST_CASE_FIXTURE(Sampled, "only a live publisher with a period can stall") {
    store(published(2, 1min, 2min));
    CHECK(sample().freshness() == Freshness::current);
    store(published(2, 0s, 1h));
    CHECK(sample().freshness() == Freshness::current);
    store(published(2, 100ms, 2s));
    CHECK(sample().freshness() == Freshness::stalled);
    live = false;
    CHECK(sample().freshness() == Freshness::current);
}

TEST_CASE_FIXTURE(Sampled, "a tick that never ends is waited for only once") {
    store(published(3, 100ms, 0s));
    limits.patience = 5ms;
    CHECK(sample().freshness() == Freshness::torn);
    limits.patience = 24h;
    CHECK(sample().freshness() == Freshness::torn);
    store(published(4, 1h, 0s));
    CHECK(sample().freshness() == Freshness::current);
}

TEST_CASE_FIXTURE(Sampled, "every snapshot of a busy publisher is of one tick") {
    RegionBuilder region;
    SUBCASE("with the generation first") {}
    SUBCASE("with the generation elsewhere") { region.add_text("before", ""); }
    const std::size_t generation = region.add(names::generation, 0);
    std::vector<std::size_t> values(2000);
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = region.add(std::to_string(index), 0);
    }
    store(region);
    void* mapping = ::mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
    REQUIRE(mapping != MAP_FAILED);

    std::atomic_flag stop;
    std::thread publisher{publish, std::cref(stop), static_cast<char*>(mapping), generation,
                          std::span{values}};
    int mixed = 0;
    for (std::int64_t tick = 0, round = 0; tick < 500; ++round) {
        if (round % 8 == 0) {
            sampler.forget();
        }
        const auto& snapshot = sample();
        tick = snapshot.integer(names::generation).value_or(0) / 2;
        mixed += snapshot.freshness() != Freshness::current || snapshot.integer("0") != tick ||
                 snapshot.integer("1999") != tick;
    }
    stop.test_and_set();
    publisher.join();
    ::munmap(mapping, capacity);
    CHECK(mixed == 0);
}
