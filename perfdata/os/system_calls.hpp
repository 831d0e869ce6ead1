// Parts of Linux that the headers of older systems, such as those of glibc 2.28, do not declare.
// A call that was added after Linux 5.0 has one number on all the architectures that we build for.
#pragma once

#include <cstdint>

namespace perfdata::os {

inline constexpr long close_range_call = 436;
inline constexpr unsigned close_range_unshare = 1U << 1U;

inline constexpr long openat2_call = 437;
inline constexpr std::uint64_t resolve_in_root = 0x10;
struct OpenHow {
    std::uint64_t flags, mode, resolve;
};

inline constexpr int seal_future_write = 0x10;

}  // namespace perfdata::os
