#include "collectors/libgc/module.hpp"

#include <pthread.h>

#include <cerrno>
#include <exception>
#include <utility>

#include "collectors/libgc/observer.hpp"
#include "collectors/period_setting.hpp"
#include "perfdata/writer/all_regions.hpp"
#include "perfdata/writer/host_call.hpp"

namespace perfdata::libgc {
namespace {

/// The file is normally there in under a millisecond. The program starts without it if /tmp is slow.
constexpr std::chrono::milliseconds patience_at_start{50};

// Nothing here has a destructor, since collections go on while the process exits.
constinit Functions functions{};
constinit AddressRange library{};

// Guarded by libgc's lock once the handler is in place.
constinit Observer* observer = nullptr;
constinit const Observer* parent_observer = nullptr;  // set in a child that has no observer of its own yet

void start_observer() { observer = new Observer{functions, library, detail::period_from_environment()}; }

/// Fails only for lack of memory, and then the host runs unobserved.
template <typename Work>
void attempt(const Work& work) noexcept {
    const detail::HostCall call;
    try {
        work();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the preload prints nothing
    }
}

void forget_parent() noexcept {
    if (observer != nullptr) {
        parent_observer = std::exchange(observer, nullptr);
    }
}

void start(const Functions& libgc) noexcept {
    attempt([&] {
        functions = libgc;
        library = library_around(reinterpret_cast<const void*>(libgc.get_version));
        ::pthread_atfork(nullptr, nullptr, forget_parent);
        start_observer();
        // The file appears with all its counters, which jstat looks up only once.
        detail::publish_all_within(patience_at_start);
    });
}

void on_event(GC_EventType event) noexcept {
    const int saved_errno = errno;
    // A child gets its own region once it collects; most exec instead. The world is not stopped yet.
    if (parent_observer != nullptr && (event == GC_EVENT_START || event == GC_EVENT_PRE_STOP_WORLD)) {
        parent_observer = nullptr;
        attempt(start_observer);
    }
    if (observer != nullptr) {
        observer->on_event(event);
    }
    errno = saved_errno;
}

void call_without_threads(void (*call)(void*), void* argument) noexcept {
    attempt([&] { detail::call_without_own_threads([&] { call(argument); }); });
}

}  // namespace
}  // namespace perfdata::libgc

constinit const perfdata::libgc::Module perfdata_libgc_module{
    perfdata::libgc::start, perfdata::libgc::on_event, perfdata::libgc::call_without_threads};
