#include "jstat_like/sources/guard.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>

using namespace std::chrono_literals;

TEST_CASE("steps that hang do not keep the others from running") {
    struct Shared {
        std::atomic_flag released;
        std::array<std::atomic<int>, 100> calls{};
    };
    const auto shared = std::make_shared<Shared>();
    const auto stuck = pdstat::guarded_loop(shared->calls.size(), 1s, [shared](std::size_t step) {
        if (step == 0 || step == 50 || step == 99) {
            shared->released.wait(false);
        }
        ++shared->calls.at(step);
    });
    CHECK(stuck == std::vector<std::size_t>{0, 50, 99});
    CHECK(std::count(shared->calls.begin(), shared->calls.end(), 1) == 97);
    shared->released.test_and_set();
    shared->released.notify_all();
}
