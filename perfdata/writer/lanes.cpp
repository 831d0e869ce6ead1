#include "perfdata/writer/lanes.hpp"

#include <perfdata/values.hpp>

#include <atomic>
#include <bit>

#include "perfdata/os/thread_exit.hpp"

namespace perfdata::detail {

__thread std::size_t lane_offset = 0;

namespace {

constexpr std::uint64_t shared_lane = 1;

// One bit for each lane.
constinit std::atomic<std::uint64_t> owned{shared_lane};
constinit std::atomic<std::uint64_t> ever_owned{shared_lane};

std::uint64_t own_lane() noexcept { return std::uint64_t{1} << (lane_offset / lanes::counters_per_block); }

void release_lane(void* /*unused*/) noexcept {
    const std::uint64_t lane = own_lane() & ~shared_lane;
    lane_offset = 0;
    owned.fetch_and(~lane, std::memory_order_release);
}

const os::ThreadExitHook& exit_hook() noexcept {
    static const os::ThreadExitHook hook{release_lane};
    return hook;
}

void take_lane() noexcept {
    std::uint64_t before = owned.load(std::memory_order_relaxed);
    while (~before != 0) {
        const auto lane = static_cast<std::size_t>(std::countr_one(before));
        const std::uint64_t bit = std::uint64_t{1} << lane;
        if (owned.compare_exchange_weak(before, before | bit, std::memory_order_acquire)) {
            ever_owned.fetch_or(bit, std::memory_order_relaxed);
            lane_offset = lane * lanes::counters_per_block;
            // A lane that is never released costs later threads speed; an allocation could deadlock.
            if (exit_hook().never_allocates()) {
                exit_hook().arm(&lane_offset);
            }
            return;
        }
    }
}

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): written through atomic_ref
void add_without_lane(std::int64_t* cells, std::int64_t amount) noexcept {
    take_lane();
    std::atomic_ref{*cells}.fetch_add(amount, std::memory_order_relaxed);
}

void lanes::prepare() {
    exit_hook();
    // Only the thread that forks lives on in the child.
    [[maybe_unused]] static const int registered =
        ::pthread_atfork(nullptr, nullptr, [] { owned = shared_lane | own_lane(); });
}

// NOLINTNEXTLINE(readability-non-const-parameter): atomic_ref cannot refer to const
std::int64_t lanes::sum(std::int64_t* cells) noexcept {
    // Lanes are taken lowest first, so those ever owned have no gaps.
    const auto used = static_cast<std::size_t>(std::bit_width(ever_owned.load(std::memory_order_relaxed)));
    std::uint64_t total = 0;
    for (std::size_t lane = 0; lane < used; ++lane) {
        const std::atomic_ref cell{cells[lane * counters_per_block]};
        total += static_cast<std::uint64_t>(cell.load(std::memory_order_relaxed));
    }
    return static_cast<std::int64_t>(total);
}

}  // namespace perfdata::detail
