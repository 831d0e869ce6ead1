#include "jstat_like/runtimes/dotnet/processor.hpp"

#include <algorithm>
#include <utility>

namespace pdstat::dotnet {
namespace {

/// No process has code here.
constexpr std::uint64_t caller_address = Scratch::start - 1;
constexpr std::array argument_registers{Register::rdi, Register::rsi, Register::rdx,
                                        Register::rcx, Register::r8,  Register::r9};
constexpr Operand stack_top{.kind = Operand::Kind::memory, .base = Register::rsp};

constexpr std::uint64_t low_bytes(std::uint64_t value, std::size_t bytes) {
    return bytes >= 8 ? value : value & ((std::uint64_t{1} << bytes * 8) - 1);
}

constexpr std::int64_t sign_extended(std::uint64_t value, std::size_t bytes) {
    const std::size_t spare_bits = 64 - bytes * 8;
    return static_cast<std::int64_t>(value << spare_bits) >> spare_bits;
}

constexpr bool is_integer_size(std::size_t bytes) { return bytes >= 1 && bytes <= 8; }

}  // namespace

std::optional<std::uint64_t> Scratch::get(Cell cell) const {
    if (!holds(cell)) {
        return std::nullopt;
    }
    std::uint64_t value = 0;
    for (std::size_t index = cell.bytes; index-- > 0;) {
        const auto byte = bytes_.at(cell.address - start + index);
        if (!byte) {
            return std::nullopt;
        }
        value = value << 8 | *byte;
    }
    return value;
}

void Scratch::set(Cell cell, std::optional<std::uint64_t> value) {
    for (std::size_t index = 0; index < cell.bytes; ++index) {
        bytes_.at(cell.address - start + index) =
            value && index < 8 ? std::optional{static_cast<std::uint8_t>(*value >> index * 8)} : std::nullopt;
    }
}

std::optional<std::uint64_t> Outcome::result(std::size_t bytes) const {
    return bytes <= returned_bytes ? std::optional{low_bytes(returned, bytes)} : std::nullopt;
}

Processor::Processor(std::uint64_t function, std::span<const std::uint64_t> arguments, Load load)
    : load_{std::move(load)}, position_{function} {
    set(Register::rsp, Scratch::outputs);
    for (std::size_t index = arguments.size(); index-- > 0;) {
        if (index < argument_registers.size()) {
            set(argument_registers.at(index), arguments[index]);
        } else {
            push(arguments[index]);
        }
    }
    push(caller_address);
}

bool Processor::has_returned() const { return position_ == caller_address; }

Outcome Processor::outcome() && {
    outcome_.returned = registers_.front().bits;
    outcome_.returned_bytes = registers_.front().known_bytes;
    return std::move(outcome_);
}

bool Processor::execute(const Instruction& instruction) {
    const auto& [first, second, third] = instruction.operands;
    position_ = instruction.next_address;
    switch (instruction.operation) {
        case Operation::nothing:
            break;
        case Operation::move:
        case Operation::move_signed:
            move(instruction);
            break;
        case Operation::load_address:
            write(first, second.kind == Operand::Kind::memory ? address_of(second) : Word{});
            break;
        case Operation::increment:
        case Operation::decrement: {
            const auto carry = flags_ ? flags_->carry : std::nullopt;
            const bool adds = instruction.operation == Operation::increment;
            write(first, calculate(adds ? Operation::add : Operation::subtract, first, {.constant = 1}));
            if (flags_) {
                flags_->carry = carry;
            }
            break;
        }
        case Operation::compare:
            std::ignore = calculate(Operation::subtract, first, second);
            break;
        case Operation::test:
            std::ignore = calculate(Operation::bit_and, first, second);
            break;
        case Operation::push:
            has_failed_ |= first.bytes != 8;
            push(read(first));
            break;
        case Operation::pop:
            has_failed_ |= first.bytes != 8;
            write(first, pop());
            break;
        case Operation::jump:
            jump(holds(instruction.condition), read(first));
            break;
        case Operation::set:
            write(first, holds(instruction.condition));
            break;
        case Operation::leave_function:
            jump(true, pop());
            break;
        case Operation::floating:
            write(first, std::nullopt);
            break;
        case Operation::floating_compare:
            flags_.reset();
            break;
        default:
            write(first, instruction.operand_count == 3 ? calculate(instruction.operation, second, third)
                                                        : calculate(instruction.operation, first, second));
    }
    return !has_failed_;
}

Processor::Word Processor::get(Register name, std::size_t bytes) const {
    const Contents& contents = registers_.at(static_cast<std::size_t>(name));
    return bytes <= contents.known_bytes ? Word{low_bytes(contents.bits, bytes)} : std::nullopt;
}

/// A write of four bytes clears the upper four. A narrower one leaves the rest as it was.
void Processor::set(Register name, Word value, std::size_t bytes) {
    Contents& contents = registers_.at(static_cast<std::size_t>(name));
    if (!value) {
        contents = {};
    } else if (bytes >= 4) {
        contents = {low_bytes(*value, bytes), 8};
    } else {
        contents = {contents.bits - low_bytes(contents.bits, bytes) + low_bytes(*value, bytes),
                    std::max(contents.known_bytes, bytes)};
    }
}

Processor::Word Processor::address_of(const Operand& operand) const {
    const Word base = operand.base ? get(*operand.base) : 0;
    const Word index = operand.index ? get(*operand.index) : 0;
    return base && index ? Word{*base + *index * operand.scale + operand.constant} : std::nullopt;
}

Processor::Word Processor::read(const Operand& operand) {
    if (operand.kind == Operand::Kind::constant) {
        return operand.constant;
    }
    if (operand.kind != Operand::Kind::memory) {
        return operand.base ? get(*operand.base, operand.bytes) : std::nullopt;
    }
    const Word address = address_of(operand);
    if (address && is_integer_size(operand.bytes)) {
        const Cell cell{*address, operand.bytes};
        if (Scratch::holds(cell)) {
            return outcome_.scratch.get(cell);
        }
        if (const Word value = load_(cell)) {
            return outcome_.loads.emplace_back(CellValue{cell, low_bytes(*value, cell.bytes)}).value;
        }
    }
    has_failed_ = true;
    return std::nullopt;
}

void Processor::write(const Operand& operand, Word value) {
    if (operand.kind == Operand::Kind::general_register && operand.base) {
        set(*operand.base, value, operand.bytes);
    } else if (operand.kind != Operand::Kind::vector_register) {
        const Cell cell{address_of(operand).value_or(0), operand.bytes};
        has_failed_ |= operand.kind != Operand::Kind::memory || !Scratch::holds(cell);
        if (!has_failed_) {
            outcome_.scratch.set(cell, value);
        }
    }
}

void Processor::push(Word value) {
    set(Register::rsp, get(Register::rsp).value_or(0) - 8);
    write(stack_top, value);
}

Processor::Word Processor::pop() {
    const Word value = read(stack_top);
    set(Register::rsp, get(Register::rsp).value_or(0) + 8);
    return value;
}

std::optional<bool> Processor::holds(Condition condition) const {
    if (condition == Condition::always) {
        return true;
    }
    if (!flags_) {
        return std::nullopt;
    }
    const auto& [zero, sign, overflow, carry] = *flags_;
    const std::array<std::optional<bool>, 6> tests{
        carry, zero, zero ? true : carry, sign, sign != overflow, zero || sign != overflow};
    const auto number = static_cast<std::size_t>(condition);
    const auto test = tests.at(number / 2);
    return test ? std::optional{*test == (number % 2 == 0)} : std::nullopt;
}

void Processor::move(const Instruction& instruction) {
    const auto& [destination, source, unused] = instruction.operands;
    Word value = read(source);
    if (value && instruction.operation == Operation::move_signed) {
        value = sign_extended(*value, source.bytes);
    }
    const auto is_made = holds(instruction.condition);
    if (is_made != true) {
        value = is_made ? read(destination) : std::nullopt;
    }
    write(destination, value);
}

void Processor::jump(std::optional<bool> is_taken, Word target) {
    if (!is_taken || !target) {
        has_failed_ = true;
    } else if (*is_taken) {
        position_ = *target;
    }
}

/// Sets the flags too.
Processor::Word Processor::calculate(Operation operation, const Operand& first, const Operand& second) {
    const bool clears = operation == Operation::bit_xor && first.kind == Operand::Kind::general_register &&
                        second.kind == first.kind && second.base == first.base;
    const Word first_value = clears ? 0 : read(first);
    const Word second_value = clears ? 0 : read(second);
    const std::size_t bytes = first.bytes;
    flags_.reset();
    if (!first_value || !second_value) {
        return std::nullopt;
    }
    const std::uint64_t left = *first_value;
    const std::uint64_t right = low_bytes(*second_value, bytes);
    const std::uint64_t places = right % (bytes == 8 ? 64 : 32);
    const auto with_flags = [&](std::uint64_t result, bool carry = false,
                                std::uint64_t overflow_in_sign = 0) {
        flags_ = Flags{.zero = low_bytes(result, bytes) == 0,
                       .sign = sign_extended(result, bytes) < 0,
                       .overflow = sign_extended(overflow_in_sign, bytes) < 0,
                       .carry = carry};
        return result;
    };
    switch (operation) {
        case Operation::add:
            return with_flags(left + right, low_bytes(left + right, bytes) < left,
                              ~(left ^ right) & (left ^ (left + right)));
        case Operation::subtract:
            return with_flags(left - right, left < right, (left ^ right) & (left ^ (left - right)));
        case Operation::bit_and:
            return with_flags(left & right);
        case Operation::bit_or:
            return with_flags(left | right);
        case Operation::bit_xor:
            return with_flags(left ^ right);
        case Operation::multiply:
            return left * right;
        case Operation::shift_left:
            return left << places;
        case Operation::shift_right:
            return left >> places;
        case Operation::shift_right_signed:
            return sign_extended(left, bytes) >> places;
        default:
            return std::nullopt;
    }
}

}  // namespace pdstat::dotnet
