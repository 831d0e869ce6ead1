// What all regions of a process share. It is never destroyed, so it works during static destruction.
#pragma once

#include <memory>
#include <mutex>

namespace perfdata::detail {

/// Guards the writer's bookkeeping. It is never held across a callback or a wait on the file system,
/// so `fork` can take it, and leave it free in the child.
[[nodiscard]] std::unique_lock<std::mutex> lock_writer();

/// Keeps an owner's memory until the process opens another region. That makes a hook safe which races with
/// shutdown, or uses a handle whose static destructor has run, and yet leaks nothing.
void retire(std::shared_ptr<void> memory) noexcept;

/// Lets go of all that was retired.
void release_retired();

/// Keeps an object from ever being destroyed: for what a child inherits but must not touch.
void keep_forever(std::shared_ptr<void> object);

}  // namespace perfdata::detail
