// Parts of Linux that the headers of older systems, such as those of glibc 2.17, do not declare.
// A call that was added after Linux 5.0 has one number on all the architectures that we build for.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace perfdata::os {

inline constexpr long close_range_call = 436;
inline constexpr unsigned close_range_unshare = 1U << 1U;

inline constexpr long openat2_call = 437;
inline constexpr std::uint64_t resolve_in_root = 0x10;
struct OpenHow {
    std::uint64_t flags, mode, resolve;
};

inline constexpr long pidfd_open_call = 434;

/// The commands of `fcntl` for a memfd's seals, and the seals.
inline constexpr int add_seals = 1033;
inline constexpr int get_seals = 1034;
inline constexpr int seal_seals = 0x1;
inline constexpr int seal_shrink = 0x2;
inline constexpr int seal_grow = 0x4;
inline constexpr int seal_future_write = 0x10;

/// `memfd_create`, close-on-exec and with seals allowed.
[[nodiscard]] inline int create_memfd(const char* name) noexcept {
    constexpr unsigned close_on_exec = 0x1;
    constexpr unsigned allow_sealing = 0x2;
    return static_cast<int>(::syscall(SYS_memfd_create, name, close_on_exec | allow_sealing));
}

}  // namespace perfdata::os
