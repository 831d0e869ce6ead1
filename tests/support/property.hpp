#pragma once

#include <doctest/doctest.h>

// RapidCheck uses std::aligned_storage.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#pragma GCC diagnostic pop

#include <utility>

namespace testing {

/// Fails the current test unless a RapidCheck property holds. A failure prints its seed, and
/// `RC_PARAMS=seed=N` replays it.
template <typename Property>
void check_property(Property&& property) {
    CHECK(rc::check(std::forward<Property>(property)));
}

}  // namespace testing
