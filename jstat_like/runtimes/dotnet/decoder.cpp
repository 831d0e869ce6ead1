#include "jstat_like/runtimes/dotnet/decoder.hpp"

#ifdef __x86_64__
#include <capstone/capstone.h>

#include <algorithm>
#include <new>

namespace pdstat::dotnet {
namespace {

class Capstone {
public:
    Capstone() {
        if (::cs_open(CS_ARCH_X86, CS_MODE_64, &handle_) != CS_ERR_OK) {
            throw std::bad_alloc{};
        }
        ::cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
        decoded_ = ::cs_malloc(handle_);
    }
    Capstone(const Capstone&) = delete;
    Capstone& operator=(const Capstone&) = delete;
    ~Capstone() {
        ::cs_free(decoded_, 1);
        ::cs_close(&handle_);
    }

    /// Valid until the next call. Null if the bytes are no instruction.
    [[nodiscard]] const cs_insn* decode(std::span<const char> code, std::uint64_t address) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(code.data());
        std::size_t size = code.size();
        return ::cs_disasm_iter(handle_, &bytes, &size, &address, decoded_) ? decoded_ : nullptr;
    }

private:
    csh handle_ = 0;
    cs_insn* decoded_ = nullptr;
};

/// Each register's names for its low 8, 4, 2 and 1 bytes.
constexpr std::array<std::array<x86_reg, 4>, register_count> register_names{{
    {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL},
    {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL},
    {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL},
    {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL},
    {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL},
    {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
    {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
    {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
    {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B},
    {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B},
    {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B},
    {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B},
    {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B},
    {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B},
    {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B},
    {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B},
}};

/// For each Condition: its jump, its set and its move.
constexpr std::array<std::array<x86_insn, 3>, 12> conditional_names{{
    {X86_INS_JB, X86_INS_SETB, X86_INS_CMOVB},
    {X86_INS_JAE, X86_INS_SETAE, X86_INS_CMOVAE},
    {X86_INS_JE, X86_INS_SETE, X86_INS_CMOVE},
    {X86_INS_JNE, X86_INS_SETNE, X86_INS_CMOVNE},
    {X86_INS_JBE, X86_INS_SETBE, X86_INS_CMOVBE},
    {X86_INS_JA, X86_INS_SETA, X86_INS_CMOVA},
    {X86_INS_JS, X86_INS_SETS, X86_INS_CMOVS},
    {X86_INS_JNS, X86_INS_SETNS, X86_INS_CMOVNS},
    {X86_INS_JL, X86_INS_SETL, X86_INS_CMOVL},
    {X86_INS_JGE, X86_INS_SETGE, X86_INS_CMOVGE},
    {X86_INS_JLE, X86_INS_SETLE, X86_INS_CMOVLE},
    {X86_INS_JG, X86_INS_SETG, X86_INS_CMOVG},
}};
constexpr std::array conditional_operations{Operation::jump, Operation::set, Operation::move};

struct PlainForm {
    x86_insn name;
    std::size_t operand_count;
    Operation operation;
};
constexpr std::array plain_forms{
    PlainForm{X86_INS_MOV, 2, Operation::move},
    PlainForm{X86_INS_MOVABS, 2, Operation::move},
    PlainForm{X86_INS_MOVZX, 2, Operation::move},
    PlainForm{X86_INS_MOVSX, 2, Operation::move_signed},
    PlainForm{X86_INS_MOVSXD, 2, Operation::move_signed},
    PlainForm{X86_INS_LEA, 2, Operation::load_address},
    PlainForm{X86_INS_ADD, 2, Operation::add},
    PlainForm{X86_INS_SUB, 2, Operation::subtract},
    PlainForm{X86_INS_AND, 2, Operation::bit_and},
    PlainForm{X86_INS_OR, 2, Operation::bit_or},
    PlainForm{X86_INS_XOR, 2, Operation::bit_xor},
    PlainForm{X86_INS_IMUL, 2, Operation::multiply},
    PlainForm{X86_INS_IMUL, 3, Operation::multiply},
    PlainForm{X86_INS_SHL, 2, Operation::shift_left},
    PlainForm{X86_INS_SHR, 2, Operation::shift_right},
    PlainForm{X86_INS_SAR, 2, Operation::shift_right_signed},
    PlainForm{X86_INS_INC, 1, Operation::increment},
    PlainForm{X86_INS_DEC, 1, Operation::decrement},
    PlainForm{X86_INS_CMP, 2, Operation::compare},
    PlainForm{X86_INS_TEST, 2, Operation::test},
    PlainForm{X86_INS_PUSH, 1, Operation::push},
    PlainForm{X86_INS_POP, 1, Operation::pop},
    PlainForm{X86_INS_JMP, 1, Operation::jump},
    PlainForm{X86_INS_RET, 0, Operation::leave_function},
    PlainForm{X86_INS_UCOMISD, 2, Operation::floating_compare},
    PlainForm{X86_INS_UCOMISS, 2, Operation::floating_compare},
    PlainForm{X86_INS_COMISD, 2, Operation::floating_compare},
    PlainForm{X86_INS_COMISS, 2, Operation::floating_compare},
};

/// The row and the column of a name in a table.
template <typename Table>
std::optional<std::pair<std::size_t, std::size_t>> place_in(const Table& table, unsigned name) {
    for (std::size_t row = 0; row < table.size(); ++row) {
        if (const auto found = std::ranges::find(table[row], name); found != table[row].end()) {
            return std::pair{row, static_cast<std::size_t>(found - table[row].begin())};
        }
    }
    return std::nullopt;
}

std::optional<Register> general_register(x86_reg name) {
    const auto place = place_in(register_names, name);
    return place ? std::optional{static_cast<Register>(place->first)} : std::nullopt;
}

std::optional<Operand> memory_operand(const cs_x86_op& given, std::uint64_t next_address) {
    const x86_op_mem& address = given.mem;
    Operand operand{.kind = Operand::Kind::memory,
                    .bytes = given.size,
                    .base = general_register(address.base),
                    .index = general_register(address.index),
                    .scale = static_cast<std::uint8_t>(address.scale),
                    .constant = static_cast<std::uint64_t>(address.disp)};
    if (address.segment != X86_REG_INVALID) {
        // A function only compares the stack protector's word with a copy of it, so any constant will do.
        const bool is_protector = address.segment == X86_REG_FS && address.disp == 0x28 && !operand.base;
        return is_protector ? std::optional{Operand{}} : std::nullopt;
    }
    if (address.base == X86_REG_RIP) {
        operand.constant += next_address;
        return operand;
    }
    const bool is_understood = (operand.base || address.base == X86_REG_INVALID) &&
                               (operand.index || address.index == X86_REG_INVALID);
    return is_understood ? std::optional{operand} : std::nullopt;
}

std::optional<Operand> operand_of(const cs_x86_op& given, std::uint64_t next_address) {
    if (given.type == X86_OP_IMM) {
        return Operand{.constant = static_cast<std::uint64_t>(given.imm)};
    }
    if (given.type == X86_OP_MEM) {
        return memory_operand(given, next_address);
    }
    if (given.reg >= X86_REG_XMM0 && given.reg <= X86_REG_XMM15) {
        return Operand{.kind = Operand::Kind::vector_register};
    }
    const auto place = place_in(register_names, given.reg);
    if (!place) {
        return std::nullopt;
    }
    return Operand{.kind = Operand::Kind::general_register,
                   .bytes = static_cast<std::uint8_t>(8U >> place->second),
                   .base = static_cast<Register>(place->first)};
}

/// Sets the operation and its condition. False if it is none of ours.
bool name_operation(unsigned name, Instruction& instruction) {
    const auto* plain = std::ranges::find_if(plain_forms, [&](const PlainForm& form) {
        return form.name == name && form.operand_count == instruction.operand_count;
    });
    if (plain != plain_forms.end()) {
        instruction.operation = plain->operation;
        return true;
    }
    if (const auto place = place_in(conditional_names, name)) {
        instruction.condition = static_cast<Condition>(place->first);
        instruction.operation = conditional_operations.at(place->second);
        return true;
    }
    instruction.operation = Operation::floating;
    return std::ranges::contains(instruction.operands, Operand::Kind::vector_register, &Operand::kind);
}

}  // namespace

std::optional<Instruction> decode(std::span<const char> code, std::uint64_t address) {
    static thread_local Capstone capstone;
    const cs_insn* decoded = capstone.decode(code, address);
    if (decoded == nullptr) {
        return std::nullopt;
    }
    Instruction instruction{.next_address = address + decoded->size};
    if (decoded->id == X86_INS_NOP || decoded->id == X86_INS_ENDBR64) {
        return instruction;
    }
    const cs_x86& details = decoded->detail->x86;
    if (details.op_count > instruction.operands.size() || details.addr_size != 8) {
        return std::nullopt;
    }
    for (const cs_x86_op& given : std::span{details.operands}.first(details.op_count)) {
        const auto operand = operand_of(given, instruction.next_address);
        if (!operand) {
            return std::nullopt;
        }
        instruction.operands.at(instruction.operand_count++) = *operand;
    }
    return name_operation(decoded->id, instruction) ? std::optional{instruction} : std::nullopt;
}

}  // namespace pdstat::dotnet
#else
std::optional<pdstat::dotnet::Instruction> pdstat::dotnet::decode(std::span<const char> /*code*/,
                                                                  std::uint64_t /*address*/) {
    return std::nullopt;
}
#endif
