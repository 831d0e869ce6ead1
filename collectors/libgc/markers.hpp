// Finding the marker threads of a libgc that gives them no names, as it does before 8.2.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace perfdata::libgc {

struct AddressRange {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
};

/// The addresses, code and data, of the loaded library that holds `address`. Takes the loader's lock.
[[nodiscard]] AddressRange library_around(const void* address) noexcept;

/// Fills `markers` with the threads that sleep on one condition variable inside `libgc`. False unless there
/// are just that many. Call it with the world stopped and before marking, when the markers wait for work and
/// the program's threads for a signal. Does not allocate.
[[nodiscard]] bool find_idle_markers(AddressRange libgc, std::span<pid_t> markers) noexcept;

}  // namespace perfdata::libgc
