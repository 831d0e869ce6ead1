#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>

#include "perfdata/finder/memory.hpp"

namespace pdstat {

/// Reads a running process's memory without stopping it. It needs the right to trace the process.
class ProcessMemory {
public:
    /// A range of the process's, and where to copy it.
    struct Piece {
        std::uint64_t address = 0;
        std::span<char> into{};
    };

    explicit ProcessMemory(pid_t pid) : pid_{pid} {}

    /// For following pointers, at one system call for each read.
    [[nodiscard]] perfdata::finder::Memory memory() const;

    /// For many small reads of what does not change: each page is read once, up to a few megabytes.
    [[nodiscard]] perfdata::finder::Memory cached_memory() const;

    /// Copies all the pieces, a thousand in one system call. False, with `errno` set, if any is unreadable.
    [[nodiscard]] bool gather(std::span<const Piece> pieces) const;

private:
    pid_t pid_;
};

/// A piece that fills one object.
template <typename Plain>
[[nodiscard]] ProcessMemory::Piece piece_for(std::uint64_t address, Plain& object) {
    return {address, {reinterpret_cast<char*>(&object), sizeof object}};
}

}  // namespace pdstat
