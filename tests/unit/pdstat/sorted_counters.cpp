#include "jstat_like/counters/sorted_counters.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>
#include <string>

#include "perfdata/reader/prologue_entries.hpp"
#include "tests/support/property.hpp"
#include "tests/support/region_builder.hpp"

TEST_CASE("counters are sorted by the bytes of their names, however much of them they share") {
    testing::check_property([] {
        const auto part = rc::gen::element<std::string>("a", "b", "\xff", "sun.gc.", "sun.gc.g", "z");
        const auto parts = rc::gen::scale(0.1, rc::gen::container<std::vector<std::string>>(part));
        testing::RegionBuilder region;
        std::map<std::string, std::int64_t> expected;
        std::int64_t value = 0;
        for (const auto& words : *rc::gen::container<std::vector<std::vector<std::string>>>(parts)) {
            std::string name;
            std::ranges::for_each(words, [&](const std::string& word) { name += word; });
            region.add(name, expected[name] = ++value);
        }
        const perfdata::Snapshot snapshot = testing::parse_region(region.bytes());
        for (const perfdata::Entry& entry : perfdata::reader::prologue_entries(snapshot)) {
            expected.emplace(entry.name, entry.integer);
        }
        RC_ASSERT(std::ranges::equal(pdstat::SortedCounters{snapshot}.all(), expected,
                                     [](const perfdata::Entry& entry, const auto& wanted) {
                                         return entry.name == wanted.first && entry.integer == wanted.second;
                                     }));
    });
}
