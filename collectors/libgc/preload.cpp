// The entry points of the preload library: its constructor, and the libgc functions that it stands in for.
#include <pthread.h>

#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <exception>

#include "collectors/libgc/libgc.hpp"
#include "collectors/libgc/observer.hpp"
#include "perfdata/os/text.hpp"

namespace perfdata::libgc {
namespace {

// Nothing here has a destructor, since collections go on while the process exits.
constinit std::atomic<bool> attached{false};
constinit Functions functions{};
constinit std::atomic<GC_on_collection_event_proc> host_handler{nullptr};

// Guarded by libgc's lock once the handler is in place.
constinit Observer* observer = nullptr;
constinit const Observer* parent_observer = nullptr;

std::chrono::milliseconds period() noexcept {
    const char* setting = ::secure_getenv("PERFDATA_PERIOD_MS");
    const auto milliseconds = os::parse_integer<std::uint16_t>(setting != nullptr ? setting : "");
    return milliseconds ? std::chrono::milliseconds{*milliseconds} : RegionOptions{}.period;
}

void start_observer() noexcept {
    try {
        observer = new Observer{functions, period()};
    } catch (const std::exception&) {
        observer = nullptr;  // out of memory: the host runs unobserved
    }
}

void on_event(GC_EventType event) {
    const int saved_errno = errno;
    // A child gets its own region once it collects; most exec instead. The world is not stopped yet.
    if (parent_observer != nullptr && (event == GC_EVENT_START || event == GC_EVENT_PRE_STOP_WORLD)) {
        parent_observer = nullptr;
        start_observer();
    }
    if (observer != nullptr) {
        observer->on_event(event);
    }
    errno = saved_errno;
    if (const auto handler = host_handler.load()) {
        handler(event);
    }
}

void forget_parent() noexcept {
    if (observer != nullptr) {
        parent_observer = std::exchange(observer, nullptr);
    }
}

/// Takes libgc's one handler slot, if there is a libgc. `caller` is code that uses it, or null.
void attach(const void* caller) noexcept {
    const int saved_errno = errno;
    if (const auto found = attached ? std::nullopt : find_functions(caller);
        found && !attached.exchange(true)) {
        functions = *found;
        start_observer();
        if (observer != nullptr) {
            // The file appears with all its counters, which jstat looks up only once.
            observer->publish();
        }
        ::pthread_atfork(nullptr, nullptr, forget_parent);
        functions.set_on_collection_event(on_event);
    }
    errno = saved_errno;
}

[[gnu::constructor]] void attach_at_start() noexcept { attach(nullptr); }

}  // namespace
}  // namespace perfdata::libgc

using namespace perfdata::libgc;

/// Catches a libgc that was loaded after the start.
[[gnu::visibility("default")]] void GC_init() {
    const void* caller = __builtin_return_address(0);
    attach(caller);
    static const auto real = reinterpret_cast<decltype(&GC_init)>(find_symbol("GC_init", caller));
    if (real != nullptr) {
        real();
    }
}

/// Keeps the program's handler beside ours.
[[gnu::visibility("default")]] void GC_set_on_collection_event(GC_on_collection_event_proc handler) {
    attach(__builtin_return_address(0));
    host_handler = handler;
}

[[gnu::visibility("default")]] GC_on_collection_event_proc GC_get_on_collection_event() {
    return host_handler;
}
