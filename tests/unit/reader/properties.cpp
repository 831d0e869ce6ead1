#include <perfdata/error.hpp>

#include <map>

#include "perfdata/finder/hotspot_memory.hpp"
#include "tests/support/library_image.hpp"
#include "tests/support/property.hpp"
#include "tests/support/region_builder.hpp"

namespace {

using perfdata::finder::Extent;
using perfdata::finder::find_perf_memory;
using testing::check_property;

struct Counters {
    std::map<std::string, std::int64_t> numbers;
    std::map<std::string, std::string> texts;
    std::string region;
};

/// RapidCheck's strings hold any byte but NUL.
Counters any_counters() {
    Counters counters{*rc::gen::arbitrary<std::map<std::string, std::int64_t>>(),
                      *rc::gen::arbitrary<std::map<std::string, std::string>>(), ""};
    std::erase_if(counters.numbers,
                  [&](const auto& number) { return counters.texts.contains(number.first); });
    testing::RegionBuilder region{
        *rc::gen::element(perfdata::format::ByteOrder::big, perfdata::format::ByteOrder::little)};
    for (const auto& [name, number] : counters.numbers) {
        region.add(name, number);
    }
    for (const auto& [name, text] : counters.texts) {
        region.add_text(name, text);
    }
    counters.region = region.bytes();
    return counters;
}

std::size_t any_below(std::size_t limit) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

std::string damaged(std::string bytes) {
    for (std::size_t changes = any_below(8) + 1; changes > 0; --changes) {
        bytes[any_below(bytes.size())] = static_cast<char>(any_below(256));
    }
    return bytes;
}

testing::ImageOptions any_image() {
    return {.region = {.start = any_below(1U << 30) + 1, .bytes = any_below(1U << 30) + 1},
            .gnu_hash = any_below(2) == 0,
            .relocated = any_below(2) == 0,
            .other_fields = any_below(1000),
            .row_padding = any_below(8)};
}

}  // namespace

TEST_CASE("property: any counters are read back") {
    check_property([] {
        const Counters counters = any_counters();
        const auto snapshot = testing::parse_region(counters.region);
        RC_ASSERT(snapshot.size() == counters.numbers.size() + counters.texts.size());
        for (const auto& [name, number] : counters.numbers) {
            RC_ASSERT(snapshot.integer(name) == number);
        }
        for (const auto& [name, text] : counters.texts) {
            RC_ASSERT(snapshot.text(name) == text);
        }
    });
}

TEST_CASE("property: a region cut short anywhere is refused") {
    check_property([] {
        const std::string region = any_counters().region;
        RC_ASSERT_THROWS_AS(std::ignore = testing::parse_region(region.substr(0, any_below(region.size()))),
                            perfdata::Error);
    });
}

TEST_CASE("property: a damaged region is sound or refused at an offset") {
    check_property([] {
        try {
            RC_ASSERT(testing::is_sound(testing::parse_region(damaged(any_counters().region))));
        } catch (const perfdata::Error& error) {
            RC_ASSERT(std::string_view{error.what()}.find("offset") != std::string_view::npos);
        }
    });
}

TEST_CASE("property: the region is found in any layout of libjvm") {
    check_property([] {
        const testing::ImageOptions options = any_image();
        const testing::LibraryImage image{options};
        RC_ASSERT(find_perf_memory(testing::memory_of(image.bytes()), testing::image_base) == options.region);
    });
}

TEST_CASE("property: a damaged libjvm takes a bounded number of reads") {
    check_property([] {
        testing::ImageOptions options = any_image();
        options.other_fields %= 4;
        const std::string bytes = damaged(testing::LibraryImage{options}.bytes());
        const auto image = testing::memory_of(bytes);
        int reads = 0;
        const perfdata::finder::Memory counted{[&](std::uint64_t address, std::span<char> buffer) {
            RC_ASSERT(++reads < 50'000);
            return image.read(address, buffer).size();
        }};
        const Extent region = find_perf_memory(counted, testing::image_base).value_or(Extent{});
        RC_ASSERT(region.start + region.bytes >= region.start);
    });
}
