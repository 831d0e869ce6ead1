#include "perfdata/finder/hotspot_memory.hpp"

#include <algorithm>
#include <array>

#include "perfdata/finder/elf_symbols.hpp"
#include "perfdata/reader/decode.hpp"

namespace perfdata::finder {
namespace {

/// HotSpot has under a thousand.
constexpr std::uint64_t most_rows = 8192;
constexpr std::size_t chunk_bytes = 4096;

/// The table's address, the size of a row, and the offsets in a row of the four words that we need.
struct FieldTable {
    std::uint64_t rows, row_bytes, type_name_at, field_name_at, offset_at, address_at;
};

std::optional<FieldTable> read_table(const Memory& memory, const ExportedSymbols& symbols) {
    const auto value_of = [&](std::string_view name) {
        const auto address = symbols.address_of(name);
        return (address ? memory.get<std::uint64_t>(*address) : std::nullopt).value_or(UINT64_MAX);
    };
    const FieldTable table{.rows = value_of("gHotSpotVMStructs"),
                           .row_bytes = value_of("gHotSpotVMStructEntryArrayStride"),
                           .type_name_at = value_of("gHotSpotVMStructEntryTypeNameOffset"),
                           .field_name_at = value_of("gHotSpotVMStructEntryFieldNameOffset"),
                           .offset_at = value_of("gHotSpotVMStructEntryOffsetOffset"),
                           .address_at = value_of("gHotSpotVMStructEntryAddressOffset")};
    const std::uint64_t last =
        std::max({table.type_name_at, table.field_name_at, table.offset_at, table.address_at});
    const bool sound = table.row_bytes <= chunk_bytes && last < chunk_bytes &&
                       last + sizeof(std::uint64_t) <= table.row_bytes;
    return sound ? std::optional{table} : std::nullopt;
}

}  // namespace

void for_each_hotspot_field(const Memory& memory, std::uint64_t base,
                            const std::function<bool(const HotSpotField&)>& take) {
    const auto symbols = ExportedSymbols::at(memory, base);
    const auto table = symbols ? read_table(memory, *symbols) : std::nullopt;
    std::array<char, chunk_bytes> chunk{};
    std::span<const char> unread;
    for (std::uint64_t row = 0; table && row < most_rows; ++row, unread = unread.subspan(table->row_bytes)) {
        if (unread.size() < table->row_bytes) {
            unread = memory.read(table->rows + row * table->row_bytes, chunk);
        }
        if (unread.size() < table->row_bytes) {
            return;
        }
        const HotSpotField field{.type_name = reader::load<std::uint64_t>(unread, table->type_name_at),
                                 .field_name = reader::load<std::uint64_t>(unread, table->field_name_at),
                                 .offset = reader::load<std::uint64_t>(unread, table->offset_at),
                                 .address = reader::load<std::uint64_t>(unread, table->address_at)};
        if (field.type_name == 0 || !take(field)) {
            return;
        }
    }
}

std::optional<Extent> find_perf_memory(const Memory& memory, std::uint64_t base) {
    std::optional<std::uint64_t> start;
    std::optional<std::uint64_t> end;
    for_each_hotspot_field(memory, base, [&](const HotSpotField& field) {
        if (field.address != 0 && memory.holds(field.type_name, "PerfMemory")) {
            if (memory.holds(field.field_name, "_start")) {
                start = memory.get<std::uint64_t>(field.address);
            } else if (memory.holds(field.field_name, "_end")) {
                end = memory.get<std::uint64_t>(field.address);
            }
        }
        return !start || !end;
    });
    if (!start || !end) {
        return std::nullopt;
    }
    return *start != 0 && *end > *start ? Extent{.start = *start, .bytes = *end - *start} : Extent{};
}

}  // namespace perfdata::finder
