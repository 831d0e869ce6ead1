// Finds where .NET's collector keeps its figures. No symbol names them, so they are learnt from the getters
// of the heap object, whose table of methods is the stable interface to separately built collectors.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "jstat_like/runtimes/dotnet/processor.hpp"
#include "perfdata/finder/memory.hpp"

namespace pdstat::dotnet {

inline constexpr std::size_t generation_count = 3;
/// The generations, the large object heap and the pinned object heap.
inline constexpr std::size_t pool_count = 5;
inline constexpr std::size_t most_heaps = 1024;

/// What the collector notes of one collection. It is all zero until there has been one.
struct GcRecord {
    struct Pool {
        std::uint64_t size_before, free_before, size_after, free_after;
    };

    /// Collections are numbered from 1, as they start.
    std::uint64_t number;
    std::uint64_t committed, promoted, pinned_objects, finalizable_objects;
    /// In microseconds. Only a background collection has a second pause.
    std::array<std::uint64_t, 2> pauses;
    std::uint64_t unused;
    std::array<Pool, pool_count> pools;
    std::uint64_t heap_size, heap_free;
    std::uint32_t memory_load;
    std::uint8_t generation, compacted, concurrent, padding;
};
static_assert(sizeof(GcRecord) == 248 && offsetof(GcRecord, pools) == 64 &&
              offsetof(GcRecord, generation) == 244);

/// The latest collection of generation 0 or 1, the latest full one that blocked, and two background
/// collections, whose records are used in turn.
enum RecordKind : std::uint8_t { ephemeral, full_blocking, first_background, second_background };
inline constexpr std::size_t record_count = 4;

/// In microseconds of the process's monotonic clock.
struct GcClocks {
    Cell suspension_start, collection_end, collector_start;
};

struct GcAddresses {
    /// In microseconds.
    Cell pause_total{};
    /// Each counts the collections that covered its generation.
    std::array<Cell, generation_count> counts{};
    Cell background_count{};
    std::array<std::uint64_t, record_count> records{};
    /// Whether the application is suspended, for any reason, and whether a collection has begun.
    Cell is_suspended{}, is_collecting{};
    Cell background_is_running{};
    /// Which of the two records is that of the latest background collection to start.
    Cell background_turn{};
    /// Whether the latest collection to end was a background one.
    Cell background_ended_last{};
    /// The first is zero if there is none.
    Cell hard_limit{}, physical_memory{};
    /// The words whose sum is the bytes allocated. Empty if they were not found.
    std::vector<Cell> allocated{};
    /// Nothing if the linker has not put them beside the pause total.
    std::optional<GcClocks> clocks{};
};

/// Searches the runtime's table of globals, `g_dacTable`, for the heap object. `server_heaps` is how many
/// heaps Server GC has made, or zero. Nothing unless each getter behaves as we know it to.
[[nodiscard]] std::optional<GcAddresses> find_gc_addresses(const perfdata::finder::Memory& memory,
                                                           std::uint64_t module_base, std::uint64_t globals,
                                                           std::size_t server_heaps);

}  // namespace pdstat::dotnet
