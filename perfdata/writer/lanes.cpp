#include "perfdata/writer/lanes.hpp"

#include <perfdata/cells.h>

#include <atomic>
#include <bit>

#include "perfdata/os/thread_exit.hpp"

__thread std::size_t perfdata_detail_lane_offset = 0;

namespace perfdata::detail {
namespace {

constexpr std::uint64_t shared_lane = 1;

// One bit for each lane.
constinit std::atomic<std::uint64_t> owned{shared_lane};
constinit std::atomic<std::uint64_t> ever_owned{shared_lane};

std::uint64_t own_lane() noexcept {
    return std::uint64_t{1} << (perfdata_detail_lane_offset / lanes::counters_per_block);
}

void release_lane(void* /*unused*/) noexcept {
    const std::uint64_t lane = own_lane() & ~shared_lane;
    perfdata_detail_lane_offset = 0;
    owned.fetch_and(~lane, std::memory_order_release);
}

const os::ThreadExitHook& lane_exit_hook() noexcept {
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
            perfdata_detail_lane_offset = lane * lanes::counters_per_block;
            // A lane that is never released costs later threads speed; an allocation could deadlock.
            if (lane_exit_hook().never_allocates()) {
                lane_exit_hook().arm(&perfdata_detail_lane_offset);
            }
            return;
        }
    }
}

}  // namespace

void lanes::prepare() {
    lane_exit_hook();
    // Only the thread that forks lives on in the child.
    [[maybe_unused]] static const int registered =
        ::pthread_atfork(nullptr, nullptr, [] { owned = shared_lane | own_lane(); });
}

std::size_t lanes::used() noexcept {
    // Lanes are taken lowest first, so those ever owned have no gaps.
    return static_cast<std::size_t>(std::bit_width(ever_owned.load(std::memory_order_relaxed)));
}

}  // namespace perfdata::detail

// NOLINTNEXTLINE(readability-non-const-parameter): written through atomic_ref
[[gnu::nothrow]] void perfdata_detail_add_without_lane(std::int64_t* cells, std::int64_t amount) {
    perfdata::detail::take_lane();
    std::atomic_ref{*cells}.fetch_add(amount, std::memory_order_relaxed);
}
