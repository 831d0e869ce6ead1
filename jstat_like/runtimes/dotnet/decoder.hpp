// Decodes x86-64 machine code into the few operations that the collector's getters use.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

namespace pdstat::dotnet {

enum class Operation : std::uint8_t {
    nothing,
    move,  ///< Fills a wider destination with zeros.
    move_signed,
    load_address,
    add,
    subtract,
    bit_and,
    bit_or,
    bit_xor,
    multiply,
    shift_left,
    shift_right,
    shift_right_signed,
    increment,
    decrement,
    compare,
    test,
    push,
    pop,
    jump,
    set,
    leave_function,
    floating,  ///< Any operation on a vector register. Its result is not worked out.
    floating_compare,
};

/// A test of the flags. Each second one is the opposite of the one before it.
enum class Condition : std::uint8_t {
    below,
    not_below,
    equal,
    not_equal,
    not_above,
    above,
    negative,
    not_negative,
    less,
    not_less,
    not_greater,
    greater,
    always,
};

/// The general registers, in the processor's order.
enum class Register : std::uint8_t {
    rax,
    rcx,
    rdx,
    rbx,
    rsp,
    rbp,
    rsi,
    rdi,
    r8,
    r9,
    r10,
    r11,
    r12,
    r13,
    r14,
    r15
};
inline constexpr std::size_t register_count = 16;

struct Operand {
    enum class Kind : std::uint8_t { constant, general_register, vector_register, memory };

    Kind kind = Kind::constant;
    std::uint8_t bytes = 8;
    /// The register itself, or the first term of an address.
    std::optional<Register> base{};
    std::optional<Register> index{};
    std::uint8_t scale = 1;
    /// The constant itself, or the last term of an address.
    std::uint64_t constant = 0;
};

struct Instruction {
    Operation operation = Operation::nothing;
    /// Of a jump, a set or a move.
    Condition condition = Condition::always;
    /// The destination comes first.
    std::array<Operand, 3> operands{};
    std::size_t operand_count = 0;
    std::uint64_t next_address = 0;
};

inline constexpr std::size_t longest_instruction = 15;

/// The instruction that starts `code`, which lies at `address`. Nothing for one that no getter needs, and for
/// all on another processor.
[[nodiscard]] std::optional<Instruction> decode(std::span<const char> code, std::uint64_t address);

}  // namespace pdstat::dotnet
