// Works out what a function of another process would return, and which memory it would read for that.
// Nothing runs in that process. Its code is untrusted, so steps and reads are bounded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>

#include "jstat_like/runtimes/dotnet/processor.hpp"
#include "perfdata/finder/memory.hpp"

namespace pdstat::dotnet {

/// Reads each part of the memory once, so all calls see the same values. Must not outlive `memory`.
class Interpreter {
public:
    /// In one call. The longest getter takes under 200.
    static constexpr std::size_t most_steps = 1000;
    /// In all calls together, after which every call fails.
    static constexpr std::size_t most_steps_in_all = 200'000;
    static constexpr std::size_t most_reads = 2048;

    explicit Interpreter(const perfdata::finder::Memory& memory) : memory_{&memory} {}

    /// Follows a call with integer arguments, in which the `supposed` cells have those values. Nothing if the
    /// function calls another, writes outside the scratch memory, or does anything else that no getter does.
    [[nodiscard]] std::optional<Outcome> call(std::uint64_t function,
                                              std::span<const std::uint64_t> arguments,
                                              std::span<const CellValue> supposed = {});

    /// Nothing if the cell cannot be read.
    [[nodiscard]] std::optional<std::uint64_t> load(Cell cell);

private:
    [[nodiscard]] std::span<const char> copy(std::uint64_t address, std::span<char> buffer);
    [[nodiscard]] const std::optional<Instruction>& instruction_at(std::uint64_t address);

    const perfdata::finder::Memory* memory_;
    std::unordered_map<std::uint64_t, std::string> blocks_;
    std::unordered_map<std::uint64_t, std::optional<Instruction>> instructions_;
    std::size_t steps_ = 0;
};

}  // namespace pdstat::dotnet
