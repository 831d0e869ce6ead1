// The preload is in two parts. A small library enters every program below `pdstat run`, and needs nothing
// that an old system might lack. Only where it finds libgc does it load the module, which holds the observer.
#pragma once

#include "collectors/libgc/libgc.hpp"

namespace perfdata::libgc {

/// The module's file, which lies beside the small library.
inline constexpr const char* module_file = "libperfdata-libgc-observer.so";

/// What the module offers. The functions leave `errno` alone.
struct Module {
    void (*start)(const Functions& libgc) noexcept;
    void (*on_event)(GC_EventType event) noexcept;
    /// Runs `call(argument)` while the module's threads do not exist. Does nothing if there are none.
    void (*call_without_threads)(void (*call)(void*), void* argument) noexcept;
};

}  // namespace perfdata::libgc

/// The one symbol that the module exports.
extern "C" [[gnu::visibility("default")]] const perfdata::libgc::Module perfdata_libgc_module;
