#pragma once

#include <doctest/doctest.h>
#include <rapidcheck.h>

#include <utility>

namespace testing {

/// Fails the current test unless a RapidCheck property holds. A failure prints its seed, and
/// `RC_PARAMS=seed=N` replays it.
template <typename Property>
void check_property(Property&& property) {
    CHECK(rc::check(std::forward<Property>(property)));
}

}  // namespace testing
