// The addon's entry point, which Node.js calls once in each isolate that loads it, on that isolate's thread.
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include "collectors/node/isolate_observer.hpp"

namespace perfdata::node {
namespace {

// Never destroyed, since workers go on collecting while the process exits.
constinit std::atomic<ProcessObserver*> process_observer{nullptr};

constinit thread_local bool is_thread_observed = false;

Program read_program(const Functions& v8, Environment* environment, Value* description) {
    const auto text_of = [&](const char* property) {
        std::array<char, max_text_bytes + 1> buffer{};
        Value* value = nullptr;
        if (v8.get_property(environment, description, property, &value) == 0) {
            v8.get_text(environment, value, buffer.data(), buffer.size(), nullptr);
        }
        return std::string{buffer.data()};
    };
    return {text_of("version"), text_of("script"), text_of("command"), text_of("options")};
}

void note_worker_is_observed(ProcessObserver& process, std::int64_t id) { process.workers.add(id); }

void check_worker_is_observed(ProcessObserver& process, std::int64_t id) {
    if (!process.workers.take(id)) {
        process.monitor.declare(Caveat::heap_is_missing);
        process.publish_by_hand();
    }
}

/// Lets register.cjs call `Action` with a Worker's id.
template <auto Action>
void export_function(const Functions& v8, Environment* environment, Value* exports, const char* name) {
    const NativeFunction native = [](Environment* caller, Call* call) noexcept -> Value* {
        ProcessObserver& process = *process_observer;
        std::size_t count = 1;
        Value* argument = nullptr;
        std::int64_t id = 0;
        try {
            if (process.v8.get_arguments(caller, call, &count, &argument, nullptr, nullptr) == 0 &&
                process.v8.get_integer(caller, argument, &id) == 0) {
                Action(process, id);
            }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program must not see it
        }
        return nullptr;
    };
    if (Value* function = nullptr; v8.make_function(environment, "", 0, native, nullptr, &function) == 0) {
        v8.set_property(environment, exports, name, function);
    }
}

void observe_isolate(const Functions& v8, Environment* environment, Value* description) {
    const bool is_main = ::syscall(SYS_gettid) == ::getpid();
    if (is_main && process_observer == nullptr) {
        process_observer = new ProcessObserver{v8, read_program(v8, environment, description)};
    }
    const ProcessObserver* process = process_observer;
    if (process == nullptr) {
        return;
    }
    auto observer = std::make_unique<IsolateObserver>(
        *process, is_main ? process->monitor.main_heap() : process->monitor.thread_heap());
    const auto destroy = [](void* owned) { delete static_cast<IsolateObserver*>(owned); };
    if (v8.add_cleanup_hook(environment, destroy, observer.get()) == 0) {
        std::ignore = observer.release();
        process->publish_by_hand();
        export_function<check_worker_is_observed>(v8, environment, description, "checkWorker");
        if (!is_main) {
            export_function<note_worker_is_observed>(v8, environment, description, "noteWorker");
        }
    }
}

}  // namespace
}  // namespace perfdata::node

/// `exports` comes from register.cjs, describes the program, and gains the functions that it calls.
extern "C" [[gnu::visibility("default")]] perfdata::node::Value* napi_register_module_v1(
    perfdata::node::Environment* environment, perfdata::node::Value* exports) noexcept {
    using namespace perfdata::node;
    try {
        if (const auto v8 = find_functions(); v8 && !std::exchange(is_thread_observed, true)) {
            observe_isolate(*v8, environment, exports);
        }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the program runs unobserved
    }
    return exports;
}
