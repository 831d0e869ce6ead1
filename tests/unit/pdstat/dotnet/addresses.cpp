#include "jstat_like/runtimes/dotnet/gc_addresses.hpp"

#include "jstat_like/runtimes/dotnet/gc_state.hpp"
#include "jstat_like/runtimes/unsupported.hpp"
#include "tests/support/collector_image.hpp"
#include "tests/support/library_image.hpp"
#include "tests/support/property.hpp"

namespace {

using testing::CollectorImage;

std::optional<pdstat::dotnet::GcState> state_of(const CollectorImage& image) {
    const auto memory = testing::memory_of(image.bytes);
    const auto addresses =
        pdstat::dotnet::find_gc_addresses(memory, testing::image_base, testing::image_base, 2);
    return addresses ? pdstat::dotnet::GcStateReader{*addresses}.read(testing::gather_from(memory), true)
                     : std::nullopt;
}

}  // namespace

TEST_CASE("a collector's variables are found whatever they hold" * doctest::test_suite("heavy")) {
    testing::check_property([](std::uint32_t paused, std::uint16_t young, std::uint16_t old, bool is_limited,
                               std::array<bool, 5> flags) {
        CollectorImage image;
        const std::array<std::int64_t, 3> counts{young + old, old, old};
        image.set(CollectorImage::pause_total, paused);
        image.set(CollectorImage::first_heap + 16, counts);
        image.set(CollectorImage::hard_limit, is_limited ? 1000 : 0);
        image.set(CollectorImage::physical_memory, 5000);
        for (std::size_t flag = 0; flag < flags.size(); ++flag) {
            image.set(CollectorImage::suspended + 4 * flag, flags.at(flag));
        }
        const auto state = state_of(image).value_or(pdstat::dotnet::GcState{});
        RC_ASSERT(state.pause_total.count() == paused);
        RC_ASSERT(state.counts == counts);
        RC_ASSERT(state.limit == (is_limited ? 1000 : 5000));
        RC_ASSERT(flags == (std::array{state.is_suspended, state.is_collecting, state.background_is_running,
                                       state.background_turn, state.background_ended_last}));
    });
}

TEST_CASE("allocated bytes include those of a heap that is out of use") {
    CollectorImage image;
    image.set(CollectorImage::first_heap, std::array<std::int64_t, 2>{1, 20});
    image.set(CollectorImage::second_heap, std::array<std::int64_t, 2>{300, 4000});
    CHECK(state_of(image).value_or(pdstat::dotnet::GcState{}).allocated == 4321);
}

TEST_CASE("a collector that differs from those we know is not read") {
    CollectorImage image;
    REQUIRE(state_of(image).has_value());
    SUBCASE("it has not been made") { image.set(CollectorImage::heap_pointer, std::uint64_t{0}); }
    SUBCASE("its pause total has another unit") { image.set(CollectorImage::pause_factor, char{100}); }
    SUBCASE("its methods have moved") {
        image.bytes.erase(CollectorImage::methods + 20 * sizeof(void*), 8)
            .insert(CollectorImage::methods, image.bytes, CollectorImage::methods, 8);
    }
    CHECK_FALSE(state_of(image).has_value());
}

TEST_CASE("figures that make no sense are refused") {
    CollectorImage image;
    SUBCASE("a negative total") { image.set(CollectorImage::pause_total, std::int64_t{-1}); }
    SUBCASE("more old collections than all") { image.set(CollectorImage::first_heap + 32, 5); }
    SUBCASE("a record of a collection to come") { image.set(CollectorImage::records, 5); }
    CHECK_THROWS_AS(std::ignore = state_of(image), pdstat::Unsupported);
}
