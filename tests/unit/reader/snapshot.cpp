#include <doctest/doctest.h>
#include <perfdata/error.hpp>
#include <perfdata/snapshot.hpp>

#include <iterator>
#include <tuple>

#include "perfdata/format/names.hpp"
#include "tests/support/region_builder.hpp"

namespace {

using perfdata::format::ByteOrder;
using perfdata::format::EntryHeader;
using perfdata::format::Prologue;
using testing::parse_region;
using testing::RegionBuilder;

static_assert(std::forward_iterator<perfdata::Snapshot::Iterator>);

/// Entries of 32 bytes at offsets 32, 64 and 96.
RegionBuilder three_numbers() {
    RegionBuilder region;
    region.add("a", 1);
    region.add("b", 2);
    region.add("c", 3);
    return region;
}

void check_refused(std::string_view bytes, const char* message) {
    CHECK_THROWS_WITH_AS(std::ignore = parse_region(bytes), doctest::Contains(message), perfdata::Error);
}

}  // namespace

TEST_CASE("numbers and strings are read in either byte order") {
    for (const ByteOrder order : {ByteOrder::little, ByteOrder::big}) {
        RegionBuilder region{order};
        region.add("app.bytes", -0x0102'0304'0506, perfdata::Units::bytes);
        region.add_text("app.name", "demo");
        region.put<std::int32_t>(offsetof(Prologue, overflow_bytes), 48);
        const auto snapshot = parse_region(std::string{region.bytes()}.append(100, '\0'));
        CHECK(snapshot.size() == 2);
        CHECK(snapshot.integer("app.bytes") == -0x0102'0304'0506);
        CHECK(snapshot[0].units == perfdata::Units::bytes);
        CHECK(snapshot.text("app.name") == "demo");
        CHECK(snapshot.overflow_bytes() == 48);
        CHECK(snapshot.bytes().size() == region.bytes().size());
        CHECK(snapshot.capacity() == region.bytes().size() + 100);
    }
}

TEST_CASE("a missing name or the wrong type gives nothing") {
    RegionBuilder region;
    CHECK_FALSE(parse_region(region.bytes()).find("number"));
    region.add("number", 1);
    region.add_text("text", "1");
    const auto snapshot = parse_region(region.bytes());
    CHECK_FALSE(snapshot.find("numbe"));
    CHECK_FALSE(snapshot.text("number"));
    CHECK_FALSE(snapshot.integer("text"));
}

TEST_CASE("the later of two equal names wins") {
    RegionBuilder region = three_numbers();
    region.add_text("b", "later");
    const auto snapshot = parse_region(region.bytes());
    CHECK(snapshot.size() == 3);
    CHECK(snapshot.text("b") == "later");
}

TEST_CASE("a string without a NUL ends with its buffer") {
    RegionBuilder region;
    region.put(region.add_text("t", "123456789") + 9, 'x');
    region.add("next", -1);
    CHECK(parse_region(region.bytes()).text("t") == "123456789x");
}

TEST_CASE("a half-written last entry is not there yet") {
    for (const std::size_t field :
         {offsetof(EntryHeader, entry_bytes), offsetof(EntryHeader, type), offsetof(EntryHeader, value_at)}) {
        RegionBuilder region = three_numbers();
        region.put<std::int32_t>(96 + field, 0);
        CHECK(parse_region(region.bytes()).size() == 2);
    }
}

TEST_CASE("damage is reported with its offset and cause") {
    const auto with = [](std::size_t offset, auto value) {
        RegionBuilder region = three_numbers();
        region.put(offset, value);
        return region.bytes();
    };
    check_refused("", "empty");
    check_refused(std::string(64, '\0'), "only zeros");
    check_refused("#!/bin/sh\n", "not an hsperfdata region");
    check_refused(three_numbers().bytes().substr(0, 20), "offset 20: truncated");
    check_refused(three_numbers().bytes().substr(0, 100), "offset 100: truncated");
    check_refused(with(offsetof(Prologue, major_version), '\1'), "version 1.0");
    check_refused(with(offsetof(Prologue, byte_order), '\2'), "offset 4: unknown byte order");
    check_refused(with(offsetof(Prologue, accessible), '\0'), "not marked as ready");
    check_refused(with(offsetof(Prologue, first_entry_at), 4), "offset 24");
    check_refused(with(64, 0), "offset 64: an entry has zero length");
    check_refused(with(64, -32), "offset 64: an entry has an impossible length");
    check_refused(with(96, 40), "offset 96: an entry runs past the end");
    check_refused(with(64 + offsetof(EntryHeader, value_at), 28), "offset 64: an entry's name or value");
    check_refused(with(64 + offsetof(EntryHeader, type), 'D'), "offset 64: an entry is neither");
    check_refused(with(64 + offsetof(EntryHeader, units), '\7'), "offset 64: an entry has unknown units");

    RegionBuilder timeless;
    timeless.add(perfdata::names::frequency, 0);
    check_refused(timeless.bytes(), "offset 80: sun.os.hrt.frequency is 0");
}
