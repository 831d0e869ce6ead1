#pragma once

#include <atomic>

namespace perfdata::os {

/// Orders our use of memory that another process shares. ThreadSanitizer sees no other process, and cannot
/// compile a fence.
inline void fence([[maybe_unused]] std::memory_order order) noexcept {
#ifndef __SANITIZE_THREAD__
    std::atomic_thread_fence(order);
#endif
}

}  // namespace perfdata::os
