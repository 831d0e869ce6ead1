#include "jstat_like/views/heap/heap.hpp"

#include <utility>

#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/stream.hpp"

namespace pdstat {
namespace {

template <typename Size>
Field size_column(std::string key, std::string title, std::string_view banner,
                  const MaybeFigure<Size>& size) {
    Field result = column(field(std::move(key), size), std::move(title), size_text(value_of(size)), 7);
    result.banner = banner;
    return result;
}

/// A rate of bytes needs no fraction.
MaybeFigure<Bytes> whole_bytes(const MaybeFigure<double>& rate) {
    constexpr double most = 1e18;
    return rate && rate->value < most ? MaybeFigure<Bytes>{{static_cast<Bytes>(rate->value), rate->bound}}
                                      : std::nullopt;
}

void add_heap_fields(const Sample& sample, const Rates& rates, std::vector<Field>& row) {
    const RuntimeMemory& memory = sample.memory;
    const Resources& resources = sample.resources;
    const auto allocated =
        memory.allocated ? MaybeFigure<Bytes>{memory.allocated->bytes.figure()} : std::nullopt;
    row.insert(
        row.end(),
        {size_column("used_bytes", "USED", "heap", memory.heap.used),
         size_column("committed_bytes", "SIZE", "heap", memory.heap_committed()),
         size_column("max_bytes", "MAX", "heap", figure_of(memory.heap.max)),
         size_column("used_after_gc_bytes", "AFTER GC", "heap", memory.heap.used_after_gc),
         size_column("live_bytes", "LIVE", "heap", memory.live),
         size_column("allocated_bytes", "TOTAL", "allocated", allocated),
         size_column("allocated_bytes_per_second", "/s", "allocated",
                     whole_bytes(rates.allocated_per_second)),
         size_column("promoted_bytes", "TOTAL", "promoted", memory.promoted),
         size_column("promoted_bytes_per_second", "/s", "promoted", whole_bytes(rates.promoted_per_second)),
         size_column("resident_bytes", "RSS", "memory", figure_of(resources.resident)),
         size_column("cgroup_used_bytes", "CGROUP", "memory", figure_of(resources.cgroup_memory)),
         size_column("memory_limit_bytes", "LIMIT", "memory", figure_of(resources.memory_limit))});
}

}  // namespace

void show_heap(const StreamOptions& options) {
    print_rows(options, {.names = false, .memory = true}, add_heap_fields);
}

}  // namespace pdstat
