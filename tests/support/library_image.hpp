// A made-up libjvm.so, as it would lie in a process's memory.
#pragma once

#include <elf.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "perfdata/finder/location.hpp"
#include "perfdata/finder/memory.hpp"

namespace testing {

inline constexpr std::uint64_t image_base = 0x1000'0000;

/// Memory that holds `image` at image_base, and nothing else. Must not outlive the image.
[[nodiscard]] inline perfdata::finder::Memory memory_of(std::string_view image) {
    return perfdata::finder::Memory{[image](std::uint64_t address, std::span<char> buffer) -> std::size_t {
        const std::uint64_t offset = address - image_base;
        return offset < image.size() ? image.copy(buffer.data(), buffer.size(), offset) : 0;
    }};
}

/// Fills pairs of an address and a buffer from memory that must outlive it.
[[nodiscard]] inline auto gather_from(const perfdata::finder::Memory& memory) {
    return [&memory](auto pieces) {
        return std::ranges::all_of(pieces, [&](const auto& piece) {
            const auto& [address, buffer] = piece;
            return memory.read(address, buffer).size() == buffer.size();
        });
    };
}

struct ImageOptions {
    perfdata::finder::Extent region{.start = 0x7000'0000, .bytes = 32768};
    bool gnu_hash = true;
    bool relocated = true;  ///< Whether the dynamic section holds addresses, as with glibc, or offsets.
    std::size_t other_fields = 3;
    std::size_t row_padding = 0;  ///< In words.
};

/// Its hash table has one bucket, so it needs no hash function; real libraries test those.
class LibraryImage {
public:
    explicit LibraryImage(const ImageOptions& options)
        : bytes_(sizeof(Elf64_Ehdr) + 2 * sizeof(Elf64_Phdr), 0) {
        const std::uint64_t rows = add_fields(options);
        export_word("gHotSpotVMStructs", rows);
        export_word("gHotSpotVMStructEntryArrayStride", (3 + options.row_padding) * 8);
        export_word("gHotSpotVMStructEntryTypeNameOffset", 0);
        export_word("gHotSpotVMStructEntryFieldNameOffset", 8);
        export_word("gHotSpotVMStructEntryOffsetOffset", 16);  // no row here needs both
        export_word("gHotSpotVMStructEntryAddressOffset", 16);
        add_headers(add_dynamic_section(options));
    }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    /// Returns its address.
    template <typename Element>
    std::uint64_t add(const std::vector<Element>& elements) {
        const std::uint64_t address = image_base + bytes_.size();
        bytes_.append(reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element));
        return address;
    }
    std::uint64_t add_word(std::uint64_t value) { return add(std::vector{value}); }
    std::uint64_t add_string(std::string_view text) {
        const std::uint64_t address = image_base + bytes_.size();
        bytes_.append(text).push_back('\0');
        return address;
    }

    std::uint64_t add_fields(const ImageOptions& options) {
        std::vector<std::uint64_t> rows;
        const auto add_row = [&](std::string_view type, std::string_view field, std::uint64_t value) {
            rows.insert(rows.end(), {add_string(type), add_string(field), add_word(value)});
            rows.resize(rows.size() + options.row_padding);
        };
        for (std::size_t other = 0; other < options.other_fields; ++other) {
            add_row(other % 2 == 0 ? "PerfMemoryPool" : "PerfMemory", other % 2 == 0 ? "_start" : "_start_of",
                    1);
        }
        add_row("PerfMemory", "_start", options.region.start);
        add_row("PerfMemory", "_end", options.region.start + options.region.bytes);
        rows.resize(rows.size() + 3 + options.row_padding);
        return add(rows);
    }

    void export_word(std::string_view name, std::uint64_t value) {
        Elf64_Sym symbol{};
        symbol.st_name = static_cast<Elf64_Word>(add_string(name) - image_base);
        symbol.st_shndx = 1;
        symbol.st_value = add_word(value) - image_base;
        symbols_.push_back(symbol);
    }

    std::uint64_t add_dynamic_section(const ImageOptions& options) {
        const auto count = static_cast<std::uint32_t>(symbols_.size());
        std::vector<std::uint32_t> gnu_table{1, 1, 1, 0, ~0U, ~0U, 1};
        std::vector<std::uint32_t> classic_table{1, count, 1, 0};
        for (std::uint32_t next = 2; next <= count; ++next) {
            gnu_table.push_back(next == count ? 1 : 0);
            classic_table.push_back(next % count);
        }
        const auto entry = [&](Elf64_Sxword tag, std::uint64_t address) {
            return Elf64_Dyn{tag, {address - (options.relocated ? 0 : image_base)}};
        };
        return add(std::vector{
            entry(DT_STRTAB, image_base), entry(DT_SYMTAB, add(symbols_)),
            options.gnu_hash ? entry(DT_GNU_HASH, add(gnu_table)) : entry(DT_HASH, add(classic_table)),
            Elf64_Dyn{}});
    }

    void add_headers(std::uint64_t dynamic_section) {
        struct {
            Elf64_Ehdr file;
            Elf64_Phdr load, dynamic;
        } headers{};
        std::ranges::copy(std::string_view{ELFMAG}, headers.file.e_ident);
        headers.file.e_ident[EI_CLASS] = ELFCLASS64;
        headers.file.e_ident[EI_DATA] =
            std::endian::native == std::endian::little ? ELFDATA2LSB : ELFDATA2MSB;
        headers.file.e_phoff = sizeof headers.file;
        headers.file.e_phnum = 2;
        headers.load.p_type = PT_LOAD;
        headers.dynamic.p_type = PT_DYNAMIC;
        headers.dynamic.p_vaddr = dynamic_section - image_base;
        std::memcpy(bytes_.data(), &headers, sizeof headers);
    }

    std::string bytes_;
    std::vector<Elf64_Sym> symbols_{Elf64_Sym{}};
};

}  // namespace testing
