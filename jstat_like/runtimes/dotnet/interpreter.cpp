#include "jstat_like/runtimes/dotnet/interpreter.hpp"

#include <algorithm>

namespace pdstat::dotnet {
namespace {

/// It divides a page, so a block is readable as a whole or not at all.
constexpr std::size_t block_bytes = 512;

}  // namespace

std::optional<Outcome> Interpreter::call(std::uint64_t function, std::span<const std::uint64_t> arguments,
                                         std::span<const CellValue> supposed) {
    Processor processor{function, arguments, [&](Cell cell) {
                            const auto found = std::ranges::find(supposed, cell, &CellValue::cell);
                            return found != supposed.end() ? found->value : load(cell);
                        }};
    const std::size_t last_step = std::min(steps_ + most_steps, most_steps_in_all);
    while (steps_ < last_step) {
        ++steps_;
        const auto& instruction = instruction_at(processor.position());
        if (!instruction || !processor.execute(*instruction)) {
            break;
        }
        if (processor.has_returned()) {
            return std::move(processor).outcome();
        }
    }
    return std::nullopt;
}

std::optional<std::uint64_t> Interpreter::load(Cell cell) {
    std::uint64_t value = 0;
    const auto bytes = std::span{reinterpret_cast<char*>(&value), sizeof value}.first(cell.bytes);
    return copy(cell.address, bytes).size() == cell.bytes ? std::optional{value} : std::nullopt;
}

/// The readable start of a range, held in `buffer`.
std::span<const char> Interpreter::copy(std::uint64_t address, std::span<char> buffer) {
    std::size_t copied = 0;
    while (copied < buffer.size()) {
        const std::size_t offset = (address + copied) % block_bytes;
        const std::uint64_t start = address + copied - offset;
        auto block = blocks_.find(start);
        if (block == blocks_.end() && blocks_.size() < most_reads) {
            std::array<char, block_bytes> space{};
            const auto bytes = memory_->read(start, space);
            block = blocks_.try_emplace(start, bytes.data(), bytes.size()).first;
        }
        if (block == blocks_.end() || offset >= block->second.size()) {
            break;
        }
        copied += block->second.copy(&buffer[copied], buffer.size() - copied, offset);
    }
    return buffer.first(copied);
}

const std::optional<Instruction>& Interpreter::instruction_at(std::uint64_t address) {
    const auto [entry, is_new] = instructions_.try_emplace(address);
    if (is_new) {
        std::array<char, longest_instruction> code{};
        entry->second = decode(copy(address, code), address);
    }
    return entry->second;
}

}  // namespace pdstat::dotnet
