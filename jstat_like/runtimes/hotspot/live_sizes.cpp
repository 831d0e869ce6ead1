#include "jstat_like/runtimes/hotspot/live_sizes.hpp"

#include <array>
#include <string>
#include <vector>

namespace pdstat::hotspot {
namespace {

using perfdata::finder::Memory;

/// No address space is larger.
constexpr Address largest_size = Address{1} << 57;

std::optional<Bytes> as_size(std::optional<Address> bytes) {
    return bytes && *bytes <= largest_size ? std::optional{static_cast<Bytes>(*bytes)} : std::nullopt;
}

std::optional<Bytes> distance(std::optional<Address> from, std::optional<Address> to) {
    return from && to ? as_size(*to - *from) : std::nullopt;
}

std::optional<Bytes> used_in_space(const Place& space, const VmFields& field, const std::string& type) {
    const auto bottom = (space + field(type + "::_bottom")).get<Address>();
    const auto used = distance(bottom, (space + field(type + "::_top")).get<Address>());
    return used <= distance(bottom, (space + field(type + "::_end")).get<Address>()) ? used : std::nullopt;
}

void read_serial(const Place& heap, const VmFields& field, LiveSizes& sizes) {
    const Place young = (heap + field("SerialHeap::_young_gen")).pointee();
    const Place old = (heap + field("SerialHeap::_old_gen")).pointee();
    sizes.eden_used =
        used_in_space((young + field("DefNewGeneration::_eden_space")).pointee(), field, "ContiguousSpace");
    sizes.old_used =
        used_in_space((old + field("TenuredGeneration::_the_space")).pointee(), field, "ContiguousSpace");
}

void read_parallel(const Memory& memory, const VmFields& field, LiveSizes& sizes) {
    const Place young = Place{memory, field("ParallelScavengeHeap::_young_gen")}.pointee();
    const Place old = Place{memory, field("ParallelScavengeHeap::_old_gen")}.pointee();
    sizes.eden_used =
        used_in_space((young + field("PSYoungGen::_eden_space")).pointee(), field, "MutableSpace");
    sizes.old_used = used_in_space((old + field("PSOldGen::_object_space")).pointee(), field, "MutableSpace");
}

/// From JDK 25 the heap has a partition for each NUMA node, and they lie a fixed distance apart.
void read_zgc_partitions(const Memory& memory, const Place& allocator, const VmFields& field,
                         LiveSizes& sizes) {
    constexpr Address partition_spacing = 4096;
    constexpr std::uint32_t most_nodes = 1024;
    const Place first =
        (allocator + field("ZPageAllocator::_partitions") + field("ZPerNUMAZPartition::_addr")).pointee();
    const std::uint32_t nodes = Place{memory, field("ZNUMA::_count")}.get<std::uint32_t>().value_or(0);
    for (std::uint32_t node = 0; node < nodes && nodes <= most_nodes; ++node) {
        const Place partition = first + node * partition_spacing;
        const auto add = [&](std::optional<Bytes>& sum, std::string_view name) {
            sum = node == 0 || sum ? plus_any(as_size((partition + field(name)).get<Address>()), sum)
                                   : std::nullopt;
        };
        add(sizes.heap_used, "ZPartition::_used");
        add(sizes.heap_committed, "ZPartition::_capacity");
    }
}

void read_zgc(const Memory& memory, const Place& heap, const VmFields& field, const Jvm& jvm,
              LiveSizes& sizes) {
    // Where a JDK has both kinds, the one with a single generation is spelt with an X.
    const std::string kind = jvm.gc.eden.empty() && field("XHeap::_page_allocator") ? "X" : "Z";
    const Place allocator =
        heap + field(kind + "CollectedHeap::_heap") + field(kind + "Heap::_page_allocator");
    if (kind == "Z" && field("ZPageAllocator::_partitions")) {
        read_zgc_partitions(memory, allocator, field, sizes);
    } else {
        const auto own_capacity = field(kind + "PageAllocator::_capacity");
        const Place capacity = own_capacity ? allocator + own_capacity
                                            : allocator + field("ZPageAllocator::_physical") +
                                                  field("ZPhysicalMemoryManager::_capacity");
        sizes.heap_used = as_size((allocator + field(kind + "PageAllocator::_used")).get<Address>());
        sizes.heap_committed = as_size(capacity.get<Address>());
    }
    if (sizes.heap_used > sizes.heap_committed) {
        sizes.heap_used = sizes.heap_committed = std::nullopt;
    }
}

std::vector<Place> code_heaps(const Memory& memory, const VmFields& field) {
    if (const auto only = field("CodeCache::_heap")) {
        return {Place{memory, only}.pointee()};
    }
    constexpr std::int32_t most_heaps = 8;
    const Place list = Place{memory, field("CodeCache::_heaps")}.pointee();
    const auto count =
        (list + field("GrowableArrayBase::_len", "GenericGrowableArray::_len")).get<std::int32_t>();
    const Place items = (list + field("GrowableArray<int>::_data")).pointee();
    std::vector<Place> heaps;
    while (std::ssize(heaps) < count && count <= most_heaps) {
        heaps.push_back((items + heaps.size() * sizeof(Address)).pointee());
    }
    return heaps;
}

/// The table names only one of the words that count a code heap's segments. The others are its neighbours,
/// which is believed only if they agree with the heap's bounds.
std::optional<Bytes> used_in_code_heap(const Place& heap, const VmFields& field, Address low,
                                       Bytes committed) {
    struct Segments {
        Address committed, reserved, bytes_each;
        std::uint32_t log2_bytes_each, padding;
        Address next, free_list;
        std::array<Address, 2> rest;
    };
    const auto segments =
        (heap + field("CodeHeap::_log2_segment_size") + -Address{offsetof(Segments, log2_bytes_each)})
            .get<Segments>();
    if (!segments || segments->log2_bytes_each > 16 ||
        segments->bytes_each != Address{1} << segments->log2_bytes_each) {
        return std::nullopt;
    }
    // Later versions have a pointer, which may be null, before the count of free segments.
    const auto committed_bytes = static_cast<Address>(committed);
    const bool has_pointer = segments->rest[0] == 0 || segments->rest[0] - low < committed_bytes;
    const Address free = segments->free_list == 0 ? 0 : segments->rest.at(has_pointer ? 1 : 0);
    const bool makes_sense = segments->committed == committed_bytes / segments->bytes_each &&
                             segments->next <= segments->committed && free <= segments->next &&
                             (free == 0 || segments->free_list - low < committed_bytes);
    return makes_sense ? as_size((segments->next - free) * segments->bytes_each) : std::nullopt;
}

void read_code(const Memory& memory, const VmFields& field, LiveSizes& sizes) {
    std::optional<Bytes> used;
    std::optional<Bytes> committed;
    for (const Place& heap : code_heaps(memory, field)) {
        const Place space = heap + field("CodeHeap::_memory");
        const auto low = (space + field("VirtualSpace::_low")).get<Address>();
        const auto bytes = distance(low, (space + field("VirtualSpace::_high")).get<Address>());
        if (!low || !bytes) {
            return;
        }
        used =
            !committed || used ? plus_any(used_in_code_heap(heap, field, *low, *bytes), used) : std::nullopt;
        committed = committed.value_or(0) + *bytes;
    }
    sizes.code_used = used;
    sizes.code_committed = committed;
}

}  // namespace

LiveSizes read_live_sizes(const Memory& memory, const VmFields& field, const Jvm& jvm) {
    LiveSizes sizes;
    const Place heap = Place{memory, field("Universe::_collectedHeap")}.pointee();
    if (jvm.has(GcFamily::serial)) {
        read_serial(heap, field, sizes);
    } else if (jvm.has(GcFamily::parallel)) {
        read_parallel(memory, field, sizes);
    } else if (jvm.has(GcFamily::zgc)) {
        read_zgc(memory, heap, field, jvm, sizes);
    }
    read_code(memory, field, sizes);
    return sizes;
}

}  // namespace pdstat::hotspot
