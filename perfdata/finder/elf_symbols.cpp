#include "perfdata/finder/elf_symbols.hpp"

#include <elf.h>

#include <bit>
#include <cstring>

namespace perfdata::finder {
namespace {

/// Of program headers, dynamic entries or links of a hash chain. Real libraries have a few dozen at most.
constexpr std::uint64_t most_steps = 256;

bool is_native_image(const Elf64_Ehdr& header) {
    constexpr auto order = std::endian::native == std::endian::little ? ELFDATA2LSB : ELFDATA2MSB;
    return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64 &&
           header.e_ident[EI_DATA] == order && header.e_phnum <= most_steps;
}

std::uint32_t gnu_hash(std::string_view name) {
    std::uint32_t hash = 5381;
    for (const char letter : name) {
        hash = hash * 33 + static_cast<unsigned char>(letter);
    }
    return hash;
}

std::uint32_t classic_hash(std::string_view name) {
    std::uint32_t hash = 0;
    for (const char letter : name) {
        hash = (hash << 4) + static_cast<unsigned char>(letter);
        hash = (hash ^ (hash >> 24 & 0xF0)) & 0x0FFF'FFFF;
    }
    return hash;
}

}  // namespace

std::optional<ExportedSymbols> ExportedSymbols::at(const Memory& memory, std::uint64_t base) {
    const auto header = memory.get<Elf64_Ehdr>(base);
    if (!header || !is_native_image(*header)) {
        return std::nullopt;
    }
    ExportedSymbols library{memory};
    for (std::uint64_t index = 0; index < header->e_phnum; ++index) {
        const auto segment = memory.get<Elf64_Phdr>(base + header->e_phoff + index * sizeof(Elf64_Phdr))
                                 .value_or(Elf64_Phdr{});
        if (segment.p_type == PT_LOAD && segment.p_offset == 0) {
            library.bias_ = base - segment.p_vaddr;
        } else if (segment.p_type == PT_DYNAMIC) {
            library.read_dynamic_section(library.bias_ + segment.p_vaddr, base);
            break;
        }
    }
    return library.symbols_ != 0 && library.strings_ != 0 ? std::optional{library} : std::nullopt;
}

void ExportedSymbols::read_dynamic_section(std::uint64_t address, std::uint64_t base) {
    for (std::uint64_t index = 0; index < most_steps; ++index) {
        const auto entry = memory_->get<Elf64_Dyn>(address + index * sizeof(Elf64_Dyn)).value_or(Elf64_Dyn{});
        // glibc relocates these entries in place; musl leaves them as they are in the file.
        const std::uint64_t pointer = entry.d_un.d_ptr + (entry.d_un.d_ptr < base ? bias_ : 0);
        switch (entry.d_tag) {
            case DT_NULL:
                return;
            case DT_SYMTAB:
                symbols_ = pointer;
                break;
            case DT_STRTAB:
                strings_ = pointer;
                break;
            case DT_GNU_HASH:
                gnu_table_ = pointer;
                break;
            case DT_HASH:
                classic_table_ = pointer;
                break;
            default:
                break;
        }
    }
}

std::optional<std::uint64_t> ExportedSymbols::address_of(std::string_view name) const {
    return gnu_table_ != 0 ? search_gnu_table(name) : search_classic_table(name);
}

/// Words: bucket count, first hashed symbol, filter size in double words, shift, filter, buckets, hashes.
std::optional<std::uint64_t> ExportedSymbols::search_gnu_table(std::string_view name) const {
    const std::uint64_t bucket_count = word(gnu_table_, 0);
    if (bucket_count == 0) {
        return std::nullopt;
    }
    const std::uint64_t buckets = 4 + 2 * std::uint64_t{word(gnu_table_, 2)};
    const std::uint64_t hashes = buckets + bucket_count - word(gnu_table_, 1);
    const std::uint64_t first = word(gnu_table_, buckets + gnu_hash(name) % bucket_count);
    for (std::uint64_t index = first; first != 0 && index < first + most_steps; ++index) {
        const auto address = match(index, name);
        if (address || (word(gnu_table_, hashes + index) & 1) != 0) {  // the low bit ends a chain
            return address;
        }
    }
    return std::nullopt;
}

/// Words: bucket count, symbol count, buckets, links.
std::optional<std::uint64_t> ExportedSymbols::search_classic_table(std::string_view name) const {
    const std::uint64_t bucket_count = word(classic_table_, 0);
    if (bucket_count == 0) {
        return std::nullopt;
    }
    std::uint64_t index = word(classic_table_, 2 + classic_hash(name) % bucket_count);
    for (std::uint64_t step = 0; index != STN_UNDEF && step < most_steps; ++step) {
        if (const auto address = match(index, name)) {
            return address;
        }
        index = word(classic_table_, 2 + bucket_count + index);
    }
    return std::nullopt;
}

std::optional<std::uint64_t> ExportedSymbols::match(std::uint64_t index, std::string_view name) const {
    const auto symbol = memory_->get<Elf64_Sym>(symbols_ + index * sizeof(Elf64_Sym));
    if (!symbol || symbol->st_shndx == SHN_UNDEF || !memory_->holds(strings_ + symbol->st_name, name)) {
        return std::nullopt;
    }
    return bias_ + symbol->st_value;
}

std::uint32_t ExportedSymbols::word(std::uint64_t table, std::uint64_t index) const {
    return memory_->get<std::uint32_t>(table + index * sizeof(std::uint32_t)).value_or(0);
}

}  // namespace perfdata::finder
