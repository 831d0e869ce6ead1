// The symbols that a loaded library exports. They are read from memory, as the dynamic linker reads them, so
// the library's file may be stripped, replaced or out of reach.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "perfdata/finder/memory.hpp"

namespace perfdata::finder {

class ExportedSymbols {
public:
    /// Nothing unless a sound 64-bit ELF image in our byte order starts at `base`. Must not outlive `memory`.
    [[nodiscard]] static std::optional<ExportedSymbols> at(const Memory& memory, std::uint64_t base);

    /// The address of a symbol that the library defines. Takes a bounded number of reads.
    [[nodiscard]] std::optional<std::uint64_t> address_of(std::string_view name) const;

private:
    explicit ExportedSymbols(const Memory& memory) : memory_{&memory} {}

    void read_dynamic_section(std::uint64_t address, std::uint64_t base);
    [[nodiscard]] std::optional<std::uint64_t> search_gnu_table(std::string_view name) const;
    [[nodiscard]] std::optional<std::uint64_t> search_classic_table(std::string_view name) const;
    [[nodiscard]] std::optional<std::uint64_t> match(std::uint64_t index, std::string_view name) const;
    [[nodiscard]] std::uint32_t word(std::uint64_t table, std::uint64_t index) const;

    const Memory* memory_;
    std::uint64_t bias_ = 0;  // what loading added to the file's addresses
    std::uint64_t symbols_ = 0, strings_ = 0, gnu_table_ = 0, classic_table_ = 0;
};

}  // namespace perfdata::finder
