#include "jstat_like/runtimes/process_memory.hpp"

#include <sys/uio.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <climits>
#include <memory>
#include <unordered_map>
#include <vector>

namespace pdstat {
namespace {

using perfdata::finder::Memory;

/// No machine's pages are smaller, so a range of this size and alignment is readable whole or not at all.
constexpr std::uint64_t cache_page_bytes = 4096;
constexpr std::size_t most_cached_pages = 1024;

iovec remote_range(const ProcessMemory::Piece& piece) {
    return {.iov_base = std::bit_cast<void*>(static_cast<std::uintptr_t>(piece.address)),
            .iov_len = piece.into.size()};
}

}  // namespace

Memory ProcessMemory::memory() const {
    return Memory{[pid = pid_](std::uint64_t address, std::span<char> buffer) {
        const iovec local{.iov_base = buffer.data(), .iov_len = buffer.size()};
        const iovec remote = remote_range({address, buffer});
        return static_cast<std::size_t>(
            std::max(::process_vm_readv(pid, &local, 1, &remote, 1, 0), ssize_t{0}));
    }};
}

Memory ProcessMemory::cached_memory() const {
    using Pages = std::unordered_map<std::uint64_t, std::vector<char>>;
    return Memory{[direct = memory(), pages = std::make_shared<Pages>()](std::uint64_t address,
                                                                         std::span<char> buffer) {
        std::size_t filled = 0;
        for (std::size_t copied = 1; filled < buffer.size() && copied > 0; filled += copied) {
            if (pages->size() == most_cached_pages) {
                pages->clear();
            }
            const std::size_t offset = (address + filled) % cache_page_bytes;
            auto [page, is_new] = pages->try_emplace(address + filled - offset);
            std::vector<char>& bytes = page->second;
            if (is_new) {
                bytes.resize(cache_page_bytes);
                bytes.resize(direct.read(page->first, bytes).size());
            }
            const auto rest = std::span{bytes}.subspan(std::min(offset, bytes.size()));
            copied = std::min(rest.size(), buffer.size() - filled);
            std::ranges::copy(rest.first(copied), buffer.subspan(filled).begin());
        }
        return filled;
    }};
}

bool ProcessMemory::gather(std::span<const Piece> pieces) const {
    std::vector<iovec> local;
    std::vector<iovec> remote;
    for (; !pieces.empty(); pieces = pieces.subspan(local.size())) {
        local.clear();
        remote.clear();
        ssize_t bytes = 0;
        for (const Piece& piece : pieces.first(std::min<std::size_t>(pieces.size(), IOV_MAX))) {
            local.push_back({.iov_base = piece.into.data(), .iov_len = piece.into.size()});
            remote.push_back(remote_range(piece));
            bytes += std::ssize(piece.into);
        }
        errno = EFAULT;  // for a copy that is cut short
        if (::process_vm_readv(pid_, local.data(), local.size(), remote.data(), remote.size(), 0) != bytes) {
            return false;
        }
    }
    return true;
}

}  // namespace pdstat
