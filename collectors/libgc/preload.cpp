// The small library that is preloaded: its constructor, and the functions that it stands in for.
// It is linked without the C and C++ runtimes, and may call only what every C library has long had.
#include <dlfcn.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstring>

#include "collectors/libgc/module.hpp"

namespace perfdata::libgc {
namespace {

constinit std::atomic<bool> has_tried{false};
constinit std::atomic<const Module*> loaded_module{nullptr};
constinit std::atomic<GC_on_collection_event_proc> host_handler{nullptr};

/// The host must not find our failure when it calls `dlerror`.
void forget_failure() noexcept {
    ::dlerror();  // NOLINT(concurrency-mt-unsafe): per thread in glibc
}

/// Looks in a library that is already loaded, and in those that it needs. A find pins the library.
void* find_in(const char* library, const char* name) noexcept {
    void* handle = ::dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void* symbol = handle != nullptr ? ::dlsym(handle, name) : nullptr;
    if (handle != nullptr && symbol == nullptr) {
        ::dlclose(handle);
    }
    return symbol;
}

/// The definition of a function that the code at `caller`, if given, would find if we were not loaded.
template <typename Function>
Function find_real(const char* name, const void* caller) noexcept {
    const int saved_errno = errno;
    void* symbol = ::dlsym(RTLD_NEXT, name);
    // A libgc that came by dlopen is not in the global scope.
    if (symbol == nullptr && caller != nullptr) {
        Dl_info library{};
        symbol = ::dladdr(caller, &library) != 0 ? find_in(library.dli_fname, name) : nullptr;
        symbol = symbol != nullptr ? symbol : find_in("libgc.so.1", name);
    }
    if (symbol == nullptr) {
        forget_failure();
    }
    errno = saved_errno;
    return reinterpret_cast<Function>(symbol);
}

bool find_functions(Functions& found, const void* caller) noexcept {
    const auto bind = [caller]<typename Function>(Function& function, const char* name) {
        function = find_real<Function>(name, caller);
        return function != nullptr;
    };
    if (!bind(found.set_on_collection_event, "GC_set_on_collection_event")) {
        return false;
    }
    bind(found.is_incremental_mode, "GC_is_incremental_mode");
    return bind(found.get_prof_stats_unsafe, "GC_get_prof_stats_unsafe") &&
           bind(found.get_heap_size, "GC_get_heap_size") && bind(found.get_gc_no, "GC_get_gc_no") &&
           bind(found.get_version, "GC_get_version");
}

/// Null if the module is missing, or needs a newer C library than the program has.
const Module* load_module() noexcept {
    Dl_info own{};
    std::array<char, PATH_MAX + NAME_MAX> path;
    if (::dladdr(&has_tried, &own) == 0 || std::strlen(own.dli_fname) >= PATH_MAX) {
        return nullptr;
    }
    const char* slash = std::strrchr(own.dli_fname, '/');
    const auto directory_bytes = static_cast<std::size_t>(slash != nullptr ? slash + 1 - own.dli_fname : 0);
    std::memcpy(path.data(), own.dli_fname, directory_bytes);
    std::memcpy(path.data() + directory_bytes, module_file, std::strlen(module_file) + 1);
    void* handle = ::dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
    const void* symbol = handle != nullptr ? ::dlsym(handle, "perfdata_libgc_module") : nullptr;
    forget_failure();
    return static_cast<const Module*>(symbol);
}

void on_event(GC_EventType event) {
    loaded_module.load()->on_event(event);
    if (const auto handler = host_handler.load()) {
        handler(event);
    }
}

/// Takes libgc's one handler slot, if there is a libgc that can be observed. `caller` is code that uses it,
/// or null. Returns whether the slot is ours.
bool attach(const void* caller) noexcept {
    const int saved_errno = errno;
    if (Functions functions{}; !has_tried && find_functions(functions, caller) && !has_tried.exchange(true)) {
        if (const Module* module = load_module()) {
            module->start(functions);
            loaded_module = module;
            functions.set_on_collection_event(on_event);
        }
    }
    errno = saved_errno;
    return loaded_module.load() != nullptr;
}

[[gnu::constructor]] void attach_at_start() noexcept { attach(nullptr); }

struct SystemCall {
    long number;
    int first_argument;
    int second_argument;
    int error = 0;

    static void make(void* call) noexcept {
        auto& self = *static_cast<SystemCall*>(call);
        self.error = ::syscall(self.number, self.first_argument, self.second_argument) == 0 ? 0 : errno;
    }
};

/// Makes a call that the kernel may refuse to a process with threads, and if it does, tries without ours.
int call_as_if_alone(SystemCall call) noexcept {
    const int saved_errno = errno;
    SystemCall::make(&call);
    if (const Module* module = loaded_module;
        module != nullptr && (call.error == EINVAL || call.error == EUSERS)) {
        module->call_without_threads(SystemCall::make, &call);
    }
    errno = call.error == 0 ? saved_errno : call.error;
    return call.error == 0 ? 0 : -1;
}

}  // namespace
}  // namespace perfdata::libgc

using namespace perfdata::libgc;

#pragma GCC visibility push(default)
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, readability-inconsistent-*):
// others' names

/// Catches a libgc that was loaded after the start.
void GC_init() {
    const void* caller = __builtin_return_address(0);
    attach(caller);
    // Some programs call this before each allocation.
    static constinit std::atomic<decltype(&GC_init)> real{nullptr};
    if (real.load() == nullptr) {
        real = find_real<decltype(&GC_init)>("GC_init", caller);
    }
    if (const auto function = real.load()) {
        function();
    }
}

/// Keeps the program's handler beside ours.
void GC_set_on_collection_event(GC_on_collection_event_proc handler) {
    const void* caller = __builtin_return_address(0);
    host_handler = handler;
    if (!attach(caller)) {
        if (const auto real =
                find_real<decltype(&GC_set_on_collection_event)>("GC_set_on_collection_event", caller)) {
            real(handler);
        }
    }
}

GC_on_collection_event_proc GC_get_on_collection_event() { return host_handler; }

int unshare(int flags) noexcept { return call_as_if_alone({SYS_unshare, flags, 0}); }

int setns(int fd, int type) noexcept { return call_as_if_alone({SYS_setns, fd, type}); }

/// AddressSanitizer refuses to start unless it is loaded first, lest a library before it take `malloc` away
/// from it. This one does not.
extern "C" const char* __asan_default_options() { return "verify_asan_link_order=0"; }

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, readability-inconsistent-*)
#pragma GCC visibility pop
