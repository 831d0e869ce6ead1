// What all regions of a process share. It is never destroyed, so it works during static destruction.
#pragma once

#include <memory>
#include <mutex>

namespace perfdata::detail {

/// Guards the writer's bookkeeping. It is never held across a callback or a wait on the file system,
/// so `fork` can take it, and leave it free in the child.
[[nodiscard]] std::unique_lock<std::mutex> lock_writer();

/// Keeps the memory of a closed region or monitor until the process opens another region. A hook that races
/// with shutdown, or uses a handle whose static destructor has run, then still finds valid memory.
void retire(std::shared_ptr<void> memory) noexcept;

/// Lets go of all that was retired.
void release_retired();

/// Keeps an object from ever being destroyed: for what a child inherits but must not touch.
void keep_forever(std::shared_ptr<void> object);

}  // namespace perfdata::detail
