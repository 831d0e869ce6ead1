// What findings and advice need to know of each collector.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// How the heap's maximum sets the room that is filled between two collections.
enum class HeapLayout : std::uint8_t {
    unknown,      ///< The maximum does not set that room, or we do not know how it does.
    generations,  ///< A third is for new objects, and the rest for old ones.
    regions,      ///< New objects get what the old ones leave, up to a share.
    one_space,    ///< All of the heap that live objects leave free is room for new ones.
};

struct CollectorTraits {
    HeapLayout layout = HeapLayout::unknown;
    /// The heap size in the runtime's flag, divided by the maximum that the runtime then reports.
    double asked_per_usable = 1;
    bool pauses_on_one_thread = false;
    /// Whether the application's own threads do the work of pauses, so that no thread's clock measures it.
    bool borrows_threads = false;
    /// The name of its pauses that collect new objects, where the layout tells those apart.
    std::string_view young_pauses{};
    /// Whether single pauses come with their cause.
    bool tells_causes = false;
};

[[nodiscard]] CollectorTraits traits_of(const Description& description);

/// The causes of collections that have a remedy of their own.
enum class Trigger : std::uint8_t { unknown, other, explicit_call, humongous, metaspace };

[[nodiscard]] Trigger trigger_of(std::string_view cause);

/// Whether a .NET pause of this name is of a collection of the whole heap.
[[nodiscard]] bool is_dotnet_full_collection(std::string_view collector);

/// What survived a collection of the whole heap, if one ended between the two samples.
[[nodiscard]] MaybeFigure<Bytes> new_live_reading(const Sample& before, const Sample& now);

/// The size of .NET's large object heap after the latest collection.
[[nodiscard]] std::optional<Bytes> large_space_size(const Sample& sample);

}  // namespace pdstat
