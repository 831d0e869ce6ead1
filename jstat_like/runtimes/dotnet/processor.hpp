// The registers, flags and stack of one interpreted call, and what each operation does to them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "jstat_like/runtimes/dotnet/decoder.hpp"

namespace pdstat::dotnet {

/// An unsigned integer of 1 to 8 bytes in the other process.
struct Cell {
    std::uint64_t address = 0;
    std::size_t bytes = 8;

    bool operator==(const Cell&) const = default;
};

struct CellValue {
    Cell cell{};
    std::uint64_t value = 0;
};

/// The only memory that a function may write. Its stack grows down from the middle, and arguments may point
/// into the upper half.
class Scratch {
public:
    /// No process has memory here.
    static constexpr std::uint64_t start = 0x5C00'0000'0000'0000;
    static constexpr std::size_t size = 2048;
    static constexpr std::uint64_t outputs = start + size / 2;

    [[nodiscard]] static bool holds(Cell cell) {
        return cell.bytes <= size && cell.address - start <= size - cell.bytes;
    }

    /// Nothing unless all of the cell was set to a known value.
    [[nodiscard]] std::optional<std::uint64_t> get(Cell cell) const;
    /// The cell must be held.
    void set(Cell cell, std::optional<std::uint64_t> value);

private:
    std::array<std::optional<std::uint8_t>, size> bytes_{};
};

/// What a function did before it returned.
struct Outcome {
    /// The whole result register, and how many of its low bytes are known.
    std::uint64_t returned = 0;
    std::size_t returned_bytes = 0;
    /// The other process's cells that it read as integers, in order.
    std::vector<CellValue> loads{};
    Scratch scratch{};

    /// The result, as an integer of that size.
    [[nodiscard]] std::optional<std::uint64_t> result(std::size_t bytes) const;
};

/// Floating point is stepped over, and whatever depends on it is unknown. So are the flags after a shift or a
/// multiplication. A call fails if an address or a jump depends on something unknown.
class Processor {
public:
    using Word = std::optional<std::uint64_t>;
    /// Reads the other process's memory.
    using Load = std::function<Word(Cell)>;

    /// Starts a call by the System V convention, with up to 32 arguments.
    Processor(std::uint64_t function, std::span<const std::uint64_t> arguments, Load load);

    /// The address of the instruction to execute next.
    [[nodiscard]] std::uint64_t position() const { return position_; }

    /// False if the call has failed.
    [[nodiscard]] bool execute(const Instruction& instruction);

    [[nodiscard]] bool has_returned() const;
    [[nodiscard]] Outcome outcome() &&;

private:
    struct Contents {
        std::uint64_t bits = 0;
        std::size_t known_bytes = 0;  // from the lowest
    };
    struct Flags {
        bool zero = false, sign = false, overflow = false;
        std::optional<bool> carry{};
    };

    [[nodiscard]] Word get(Register name, std::size_t bytes = 8) const;
    void set(Register name, Word value, std::size_t bytes = 8);
    [[nodiscard]] Word address_of(const Operand& operand) const;
    [[nodiscard]] Word read(const Operand& operand);
    void write(const Operand& operand, Word value);
    void push(Word value);
    [[nodiscard]] Word pop();
    [[nodiscard]] std::optional<bool> holds(Condition condition) const;
    void move(const Instruction& instruction);
    void jump(std::optional<bool> is_taken, Word target);
    [[nodiscard]] Word calculate(Operation operation, const Operand& first, const Operand& second);

    Load load_;
    std::uint64_t position_;
    std::array<Contents, register_count> registers_{};
    std::optional<Flags> flags_;
    bool has_failed_ = false;
    Outcome outcome_;
};

}  // namespace pdstat::dotnet
