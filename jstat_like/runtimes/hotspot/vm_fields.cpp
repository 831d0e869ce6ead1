#include "jstat_like/runtimes/hotspot/vm_fields.hpp"

#include <algorithm>
#include <array>

#include "jstat_like/runtimes/process_memory.hpp"
#include "perfdata/finder/hotspot_memory.hpp"
#include "perfdata/finder/mapped_region.hpp"

namespace pdstat::hotspot {
namespace {

using namespace std::string_view_literals;

// clang-format off
constexpr std::array types_in_use{
    "Universe"sv, "SerialHeap"sv, "DefNewGeneration"sv, "TenuredGeneration"sv, "ContiguousSpace"sv,
    "ParallelScavengeHeap"sv, "PSYoungGen"sv, "PSOldGen"sv, "MutableSpace"sv,
    "ZCollectedHeap"sv, "ZHeap"sv, "ZPageAllocator"sv, "ZPhysicalMemoryManager"sv, "ZPartition"sv, "ZNUMA"sv,
    "ZPerNUMAZPartition"sv, "XCollectedHeap"sv, "XHeap"sv, "XPageAllocator"sv,
    "CodeCache"sv, "CodeHeap"sv, "VirtualSpace"sv, "GrowableArray<int>"sv, "GrowableArrayBase"sv,
    "GenericGrowableArray"sv,
    "Threads"sv, "ThreadsSMRSupport"sv, "ThreadsList"sv, "Thread"sv, "JavaThread"sv, "ThreadLocalAllocBuffer"sv};
// clang-format on

std::string text_at(const perfdata::finder::Memory& memory, Address address) {
    std::array<char, 48> buffer{};
    const auto bytes = memory.read(address, buffer);
    return {bytes.begin(), std::ranges::find(bytes, '\0')};
}

}  // namespace

VmFields::VmFields(const perfdata::finder::Memory& memory, Address base) {
    perfdata::finder::for_each_hotspot_field(memory, base, [&](const perfdata::finder::HotSpotField& field) {
        if (const std::string type = text_at(memory, field.type_name);
            std::ranges::contains(types_in_use, type)) {
            fields_[type + "::" + text_at(memory, field.field_name)] =
                field.address != 0 ? field.address : field.offset;
        }
        constexpr std::size_t most_fields = 512;
        return fields_.size() < most_fields;
    });
}

VmFields VmFields::of_process(pid_t pid) {
    perfdata::proc::Maps maps{pid};
    const auto base = perfdata::finder::find_libjvm(maps);
    return base ? VmFields{ProcessMemory{pid}.cached_memory(), *base} : VmFields{};
}

std::optional<Address> VmFields::operator()(std::string_view name, std::string_view other_name) const {
    auto field = fields_.find(name);
    field = field != fields_.end() ? field : fields_.find(other_name);
    return field != fields_.end() ? std::optional{field->second} : std::nullopt;
}

}  // namespace pdstat::hotspot
