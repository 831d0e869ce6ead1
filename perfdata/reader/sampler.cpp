#include "perfdata/reader/sampler.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "perfdata/format/names.hpp"
#include "perfdata/os/populate.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/backoff.hpp"
#include "perfdata/reader/decode.hpp"

namespace perfdata::reader {
namespace {

using namespace std::chrono_literals;

/// The bytes read, which are fewer than asked for only at the end.
std::size_t read_at(const RegionRange& range, std::size_t offset, std::span<char> into) {
    const ssize_t length =
        ::pread(range.fd, into.data(), into.size(), static_cast<off_t>(range.offset + offset));
    if (length < 0) {
        throw Error{Errc::system, "cannot read the region: " + os::describe_error(errno)};
    }
    return static_cast<std::size_t>(length);
}

/// The offset of the generation's value if that is the first entry, or zero.
std::size_t leading_generation(std::span<const char> start, bool swapped) {
    constexpr std::size_t at = sizeof(format::Prologue);
    constexpr auto expected = format::make_header(names::generation.size(), 0, Units::none, {}, false);
    const bool leads = start.size() >= at + expected.entry_bytes &&
                       load_header(start, at, swapped).value_at == expected.value_at &&
                       std::string_view{start.data(), start.size()}
                           .substr(at + expected.name_at)
                           .starts_with({names::generation.data(), names::generation.size() + 1});
    return leads ? at + expected.value_at : 0;
}

}  // namespace

void check_capacity(std::uint64_t capacity) {
    if (capacity > format::max_region_bytes) {
        throw Error{Errc::limit_exceeded, fmt::format("{} bytes is over the limit of {} MiB for a region",
                                                      capacity, format::max_region_bytes >> 20)};
    }
}

bool is_mid_tick(const Snapshot& snapshot) noexcept {
    return snapshot.integer(names::generation).value_or(0) % 2 != 0;
}

const Snapshot& Sampler::sample(const RegionRange& range, const Limits& limits) {
    try {
        check_capacity(range.capacity);
        snapshot_.capacity_ = range.capacity;
        if (snapshot_.size() == 0) {
            // Enough for the prologue and the first entry, which is where our writer has its generation.
            read_start(range, 128);
            snapshot_.swapped_ =
                checked_prologue(snapshot_.bytes_, range.capacity).byte_order != format::native_order;
            generation_at_ = leading_generation(snapshot_.bytes_, snapshot_.swapped_);
        }
        const auto began = TickAge::Clock::now();
        copy_consistently(range, limits);
        if (locate_generation()) {
            copy_consistently(range, limits);
        }
        if (range.live && generation_at_ != 0) {
            judge_age(range, limits, began);
        }
        return snapshot_;
    } catch (...) {
        forget();
        throw;
    }
}

void Sampler::forget() noexcept {
    indexer_.reset(snapshot_);
    generation_at_ = 0;
    given_up_at_.reset();
    tick_age_ = {};
}

/// True if the copy must be taken again, because only now is it known to have a generation.
bool Sampler::locate_generation() noexcept {
    const auto position = snapshot_.position(names::generation);
    const bool was_unknown = generation_at_ == 0;
    generation_at_ = position && !snapshot_[*position].is_text() ? snapshot_.slots_[*position].value_at : 0;
    return was_unknown && generation_at_ != 0;
}

void Sampler::judge_age(const RegionRange& range, const Limits& limits, TickAge::Clock::time_point began) {
    const bool is_first = !tick_age_.has_judged();
    for (Backoff backoff; snapshot_.freshness_ == Freshness::current &&
                          tick_age_.is_overdue(snapshot_, began, TickAge::Clock::now());) {
        const auto patience =
            std::min<TickAge::Clock::duration>(TickAge::time_to_confirm(snapshot_), limits.patience);
        if (!is_first || !backoff.wait(patience)) {
            snapshot_.freshness_ = Freshness::stalled;
            return;
        }
        began = TickAge::Clock::now();
        copy_consistently(range, limits);
    }
}

void Sampler::copy_consistently(const RegionRange& range, const Limits& limits) {
    snapshot_.freshness_ = Freshness::current;
    if (generation_at_ == 0) {
        copy(range, limits);
        indexer_.update(snapshot_);
        return;
    }
    for (Backoff backoff;;) {
        const std::int64_t generation = read_generation(range);
        if (generation % 2 == 0) {
            copy(range, limits);
            if (read_generation(range) == generation) {
                indexer_.update(snapshot_);
                return;
            }
        }
        if (!backoff.wait(writer_is_stuck(range, generation) ? 0ms : limits.patience)) {
            given_up_at_ = generation;
            copy(range, limits);
            indexer_.update(snapshot_);
            snapshot_.freshness_ = Freshness::torn;
            return;
        }
    }
}

bool Sampler::writer_is_stuck(const RegionRange& range, std::int64_t generation) const {
    if (generation % 2 == 0) {
        return false;
    }
    if (generation == given_up_at_) {
        return true;
    }
    if (range.writer == 0) {
        return false;
    }
    const auto stat = proc::read_stat(range.writer);
    return !stat || stat->stopped || (stat->exiting && stat->thread_count == 1);
}

std::int64_t Sampler::read_generation(const RegionRange& range) const {
    std::array<char, sizeof(std::int64_t)> bytes{};
    // The system calls keep the compiler from reordering the reads, and these the processor.
    std::atomic_thread_fence(std::memory_order_acquire);
    read_at(range, generation_at_, bytes);
    std::atomic_thread_fence(std::memory_order_acquire);
    return to_native(load<std::int64_t>(bytes, 0), snapshot_.swapped_);
}

/// Reads what is in use, and the header after it to see that the list really ends there.
void Sampler::copy(const RegionRange& range, const Limits& limits) {
    std::vector<char>& bytes = snapshot_.bytes_;
    std::size_t wanted = bytes.size();
    do {
        read_start(range, wanted);
        const format::Prologue prologue = checked_prologue(bytes, snapshot_.capacity_);
        const auto used = static_cast<std::size_t>(std::max(prologue.used_bytes, prologue.first_entry_at));
        wanted = std::min(used + sizeof(format::EntryHeader), snapshot_.capacity_);
        if (used + sizeof(std::int32_t) <= bytes.size() && load<std::int32_t>(bytes, used) != 0) {
            wanted = std::min(snapshot_.capacity_, limits.bytes);
        }
        if (used > limits.bytes) {
            throw Error{Errc::limit_exceeded,
                        fmt::format("{} bytes of counters is over the limit of {}", used, limits.bytes)};
        }
    } while (wanted > bytes.size());
    bytes.resize(wanted);
}

void Sampler::read_start(const RegionRange& range, std::size_t bytes) {
    std::vector<char>& buffer = snapshot_.bytes_;
    const std::size_t size = std::min(std::max(bytes, sizeof(format::Prologue)), snapshot_.capacity_);
    os::reserve_and_populate(buffer, size);
    buffer.resize(size);
    if (const std::size_t length = read_at(range, 0, buffer); length < buffer.size()) {
        buffer.resize(length);
        snapshot_.capacity_ = length;
    }
}

}  // namespace perfdata::reader
