#include <memory>
#include <new>

#include "collectors/c_handles.hpp"
#include "perfdata/c_api/boundary.hpp"

namespace {

using perfdata::detail::Activity;

/// A C++ scope in the room of a `perfdata_scope`. All zeros is a scope whose end does nothing.
struct CallerScope : perfdata::detail::Scope {
    CallerScope(const perfdata::Collector& collector, Activity activity, const char* cause) noexcept
        : Scope{collector, activity, perfdata::c_api::text_or_empty(cause)} {}
    explicit CallerScope(const perfdata::CpuGroup& group) noexcept : Scope{group} {}
};
static_assert(sizeof(CallerScope) <= sizeof(perfdata_scope) &&
              alignof(CallerScope) <= alignof(perfdata_scope));

void begin_caller_scope(perfdata_scope* scope, const perfdata_collector* collector, Activity activity,
                        const char* cause) noexcept {
    if (scope != nullptr && collector != nullptr) {
        new (scope) CallerScope{collector->collector, activity, cause};
    } else if (scope != nullptr) {
        *scope = {};
    }
}

}  // namespace

void perfdata_scope_begin_pause(perfdata_scope* scope, perfdata_collector* collector, const char* cause) {
    begin_caller_scope(scope, collector, Activity::pause, cause);
}

void perfdata_scope_begin_concurrent_phase(perfdata_scope* scope, perfdata_collector* collector,
                                           const char* cause) {
    begin_caller_scope(scope, collector, Activity::concurrent_phase, cause);
}

void perfdata_scope_begin_assist(perfdata_scope* scope, perfdata_collector* collector) {
    begin_caller_scope(scope, collector, Activity::assist, nullptr);
}

void perfdata_scope_begin_group(perfdata_scope* scope, perfdata_cpu_group* group) {
    if (scope != nullptr && group != nullptr) {
        new (scope) CallerScope{group->group};
    } else if (scope != nullptr) {
        *scope = {};
    }
}

void perfdata_scope_end(perfdata_scope* scope) {
    if (scope != nullptr) {
        std::destroy_at(std::launder(reinterpret_cast<CallerScope*>(scope)));
        new (scope) perfdata_scope{};
    }
}
