// The functions of V8 and of Node-API that the addon uses. They are found by name in the host, so one build
// serves every version of Node.js and needs no header of it. A method takes its object as the first argument.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace perfdata::node {

struct Isolate;      // one JavaScript heap, with the thread that runs it
struct Environment;  // Node-API's view of an isolate
struct Value;
struct Call;  // a call from JavaScript

/// The kinds of collection that pause an isolate, as bits.
enum GcType : int { scavenge = 1, minor_mark = 2, mark_compact = 4 };

/// Why a collection runs, as bits.
enum GcFlag : int { forced = 4, collect_all = 16, external_memory = 32, idle = 64, last_resort = 128 };

using GcCallback = void (*)(Isolate* isolate, int type, int flags, void* data);
using NativeFunction = Value* (*)(Environment * environment, Call* call);

// V8 only ever appends to these two, so each has room for fields to come.
struct SpaceStatistics {
    const char* name;
    std::size_t size, used, available, physical;
    std::array<std::size_t, 16> later_fields;
};
struct HeapStatistics {
    std::size_t size, executable, physical, available, used, limit;
    std::array<std::size_t, 64> later_fields;
};

struct Functions {
    Isolate* (*current_isolate)();
    void (*add_prologue)(Isolate*, GcCallback, void* data, int types);
    void (*add_epilogue)(Isolate*, GcCallback, void* data, int types);
    void (*remove_prologue)(Isolate*, GcCallback, void* data);
    void (*remove_epilogue)(Isolate*, GcCallback, void* data);
    std::size_t (*space_count)(Isolate*);
    bool (*read_space)(Isolate*, SpaceStatistics*, std::size_t index);
    void (*read_heap)(Isolate*, HeapStatistics*);

    // These return zero for success.
    int (*add_cleanup_hook)(Environment*, void (*hook)(void*), void* argument);
    int (*get_property)(Environment*, Value* object, const char* name, Value** result);
    int (*get_text)(Environment*, Value* value, char* buffer, std::size_t room, std::size_t* length);
    int (*get_integer)(Environment*, Value* value, std::int64_t* result);
    int (*set_property)(Environment*, Value* object, const char* name, Value* value);
    int (*make_function)(Environment*, const char* name, std::size_t name_length, NativeFunction, void* data,
                         Value** result);
    int (*get_arguments)(Environment*, Call*, std::size_t* count, Value** arguments, Value** self,
                         void** data);
};

/// Nothing if the host lacks one.
[[nodiscard]] std::optional<Functions> find_functions() noexcept;

}  // namespace perfdata::node
