#include "collectors/libgc/libgc.hpp"

#include <dlfcn.h>

namespace perfdata::libgc {
namespace {

/// Looks in a library that is already loaded, and in those that it needs. A find pins the library.
void* find_in(const char* library, const char* name) noexcept {
    void* handle = ::dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void* symbol = handle != nullptr ? ::dlsym(handle, name) : nullptr;
    if (handle != nullptr && symbol == nullptr) {
        ::dlclose(handle);
    }
    return symbol;
}

template <typename Function>
bool bind(Function& function, const char* name, const void* caller) noexcept {
    function = reinterpret_cast<Function>(find_symbol(name, caller));
    return function != nullptr;
}

}  // namespace

void* find_symbol(const char* name, const void* caller) noexcept {
    void* symbol = ::dlsym(RTLD_NEXT, name);
    // A libgc that came by dlopen is not in the global scope.
    if (symbol == nullptr && caller != nullptr) {
        Dl_info library{};
        symbol = ::dladdr(caller, &library) != 0 ? find_in(library.dli_fname, name) : nullptr;
        symbol = symbol != nullptr ? symbol : find_in("libgc.so.1", name);
    }
    if (symbol == nullptr) {
        ::dlerror();  // NOLINT(concurrency-mt-unsafe): per thread in glibc; the host must not find our
                      // failure
    }
    return symbol;
}

std::optional<Functions> find_functions(const void* caller) noexcept {
    Functions found{};
    if (!bind(found.set_on_collection_event, "GC_set_on_collection_event", caller) ||
        !bind(found.get_prof_stats_unsafe, "GC_get_prof_stats_unsafe", caller) ||
        !bind(found.get_version, "GC_get_version", caller)) {
        return std::nullopt;
    }
    bind(found.is_incremental_mode, "GC_is_incremental_mode", caller);
    return found;
}

}  // namespace perfdata::libgc
