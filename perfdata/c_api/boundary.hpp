// What every function of the C API does at the border: check its pointers, and turn exceptions into codes.
#pragma once

#include <perfdata/perfdata.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <string_view>

namespace perfdata::c_api {

/// Call it in a catch block. Keeps the message for perfdata_error_message().
[[nodiscard]] perfdata_status status_of_exception() noexcept;

/// Runs `work`, and lets no exception out.
template <typename Work>
[[nodiscard]] perfdata_status attempt(const Work& work) noexcept {
    try {
        work();
        return PERFDATA_OK;
    } catch (...) {
        return status_of_exception();
    }
}

/// Throws Error for NULL.
template <typename Target>
[[nodiscard]] Target* given(Target* argument) {
    if (argument == nullptr) {
        throw Error{Errc::invalid_argument, "an argument that is needed is NULL"};
    }
    return argument;
}

/// As attempt(), for work that makes a handle.
template <typename Handle, typename Make>
[[nodiscard]] perfdata_status attempt(Handle** result, const Make& make) noexcept {
    return attempt([&] {
        *given(result) = nullptr;
        *result = make();
    });
}

/// A value that does not fit the narrower enum stays one that the C++ API refuses.
template <typename Narrow>
[[nodiscard]] Narrow narrowed(int value) noexcept {
    return static_cast<Narrow>(std::clamp(value, 0, 255));
}

[[nodiscard]] inline std::string_view text_or_empty(const char* text) noexcept {
    return text != nullptr ? text : "";
}

}  // namespace perfdata::c_api
