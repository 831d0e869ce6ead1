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

/// The table's address, the size of a row, and the offsets in a row of the three pointers that we need.
struct FieldTable {
    std::uint64_t rows, row_bytes, type_name_at, field_name_at, address_at;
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
                           .address_at = value_of("gHotSpotVMStructEntryAddressOffset")};
    const std::uint64_t last = std::max({table.type_name_at, table.field_name_at, table.address_at});
    const bool sound = table.row_bytes <= chunk_bytes && last < chunk_bytes &&
                       last + sizeof(std::uint64_t) <= table.row_bytes;
    return sound ? std::optional{table} : std::nullopt;
}

/// The values of the two static fields, as their rows come by.
struct Bounds {
    std::optional<std::uint64_t> start, end;

    /// False at the row that ends the table.
    bool take(const Memory& memory, const FieldTable& table, std::span<const char> row) {
        const auto type_name = reader::load<std::uint64_t>(row, table.type_name_at);
        const auto field_name = reader::load<std::uint64_t>(row, table.field_name_at);
        const auto address = reader::load<std::uint64_t>(row, table.address_at);  // null unless static
        if (address != 0 && memory.holds(type_name, "PerfMemory")) {
            if (memory.holds(field_name, "_start")) {
                start = memory.get<std::uint64_t>(address);
            } else if (memory.holds(field_name, "_end")) {
                end = memory.get<std::uint64_t>(address);
            }
        }
        return type_name != 0;
    }
};

}  // namespace

std::optional<Extent> find_perf_memory(const Memory& memory, std::uint64_t base) {
    const auto symbols = ExportedSymbols::at(memory, base);
    const auto table = symbols ? read_table(memory, *symbols) : std::nullopt;
    if (!table) {
        return std::nullopt;
    }
    Bounds bounds;
    std::array<char, chunk_bytes> chunk{};
    std::span<const char> unread;
    for (std::uint64_t row = 0; row < most_rows; ++row, unread = unread.subspan(table->row_bytes)) {
        if (unread.size() < table->row_bytes) {
            unread = memory.read(table->rows + row * table->row_bytes, chunk);
        }
        if (unread.size() < table->row_bytes || !bounds.take(memory, *table, unread)) {
            break;
        }
        if (bounds.start && bounds.end) {
            const bool exists = *bounds.start != 0 && *bounds.end > *bounds.start;
            return exists ? Extent{.start = *bounds.start, .bytes = *bounds.end - *bounds.start} : Extent{};
        }
    }
    return std::nullopt;
}

}  // namespace perfdata::finder
