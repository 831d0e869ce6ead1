#include "collectors/node/v8.hpp"

#include <dlfcn.h>

namespace perfdata::node {

std::optional<Functions> find_functions() noexcept {
    bool found_all = true;
    const auto bind = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(::dlsym(RTLD_DEFAULT, name));
        found_all = found_all && function != nullptr;
    };
    Functions found{};
    bind(found.current_isolate, "_ZN2v87Isolate10GetCurrentEv");
    bind(found.add_prologue,
         "_ZN2v87Isolate21AddGCPrologueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_S2_");
    bind(found.add_epilogue,
         "_ZN2v87Isolate21AddGCEpilogueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_S2_");
    bind(found.remove_prologue,
         "_ZN2v87Isolate24RemoveGCPrologueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_");
    bind(found.remove_epilogue,
         "_ZN2v87Isolate24RemoveGCEpilogueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEPvES4_");
    bind(found.space_count, "_ZN2v87Isolate18NumberOfHeapSpacesEv");
    bind(found.read_space, "_ZN2v87Isolate22GetHeapSpaceStatisticsEPNS_19HeapSpaceStatisticsEm");
    bind(found.read_heap, "_ZN2v87Isolate17GetHeapStatisticsEPNS_14HeapStatisticsE");
    bind(found.add_cleanup_hook, "napi_add_env_cleanup_hook");
    bind(found.get_property, "napi_get_named_property");
    bind(found.get_text, "napi_get_value_string_utf8");
    bind(found.get_integer, "napi_get_value_int64");
    bind(found.set_property, "napi_set_named_property");
    bind(found.make_function, "napi_create_function");
    bind(found.get_arguments, "napi_get_cb_info");
    return found_all ? std::optional{found} : std::nullopt;
}

}  // namespace perfdata::node
