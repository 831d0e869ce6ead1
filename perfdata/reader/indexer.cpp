#include "perfdata/reader/indexer.hpp"

#include <fmt/format.h>

#include <atomic>
#include <bit>
#include <functional>
#include <utility>

#include "perfdata/format/names.hpp"
#include "perfdata/os/populate.hpp"
#include "perfdata/reader/decode.hpp"

namespace perfdata::reader {
namespace {

using format::EntryHeader;

/// A bucket is zero if it is free. Otherwise these bits hold a position plus one, and the others hold a tag
/// from the name's hash, so that a search passes most other names without fetching them from memory.
constexpr std::uint32_t position_bits = (1U << 22U) - 1;
static_assert(format::max_region_bytes / sizeof(EntryHeader) < position_bits);

[[noreturn]] void throw_damaged(std::size_t offset, std::string_view cause) {
    throw Error{Errc::bad_region, fmt::format("damaged at offset {}: {}; take a new copy", offset, cause)};
}

void check_identity(std::span<const char> start) {
    if (start.empty()) {
        throw Error{Errc::bad_region, "the file is empty: it was truncated at offset 0, or never written"};
    }
    if (std::ranges::all_of(start, [](char byte) { return byte == 0; })) {
        throw Error{Errc::bad_region,
                    "only zeros at offset 0: the region was never written; check for a full file system"};
    }
    if (std::memcmp(start.data(), format::magic.data(), std::min(start.size(), format::magic.size())) != 0) {
        throw Error{
            Errc::bad_region,
            "not an hsperfdata region (wrong magic number at offset 0); name a pid or a saved region"};
    }
    if (start.size() < sizeof(format::Prologue)) {
        throw_damaged(start.size(), "truncated within the prologue");
    }
}

std::string_view attribute_flaw(const EntryHeader& header) {
    if (header.units < Units::none || header.units > Units::hertz) {
        return "an entry has unknown units";
    }
    if (header.variability < Variability::constant || header.variability > Variability::variable) {
        return "an entry has an unknown variability";
    }
    const bool is_text = header.units == Units::string;
    const bool fits = is_text ? header.type == format::ValueType::text && header.text_bytes > 0
                              : header.type == format::ValueType::integer && header.text_bytes == 0;
    return fits ? "" : "an entry is neither a number nor a string";
}

/// What is wrong with an entry that has `room` bytes to lie in. Empty if nothing is.
std::string_view flaw(const EntryHeader& header, std::size_t room) {
    if (header.entry_bytes == 0) {
        return "an entry has zero length";
    }
    if (std::cmp_less(header.entry_bytes, sizeof header) || header.entry_bytes % 4 != 0) {
        return "an entry has an impossible length";
    }
    if (std::cmp_greater(header.entry_bytes, room)) {
        return "an entry runs past the end";
    }
    const std::int64_t value_bytes = header.text_bytes > 0 ? header.text_bytes : 8;
    if (std::cmp_less(header.name_at, sizeof header) || header.value_at <= header.name_at ||
        header.value_at + value_bytes > header.entry_bytes) {
        return "an entry's name or value lies outside it";
    }
    return attribute_flaw(header);
}

/// HotSpot counts an entry before it fills it in, so each field of the newest may still be zero.
bool may_be_unfinished(const EntryHeader& header) {
    return header.entry_bytes == 0 || header.name_at == 0 || header.value_at == 0 ||
           header.type == format::ValueType{} || header.units == Units{} ||
           header.variability == Variability{};
}

}  // namespace

format::Prologue checked_prologue(std::span<const char> start, std::size_t capacity) {
    check_identity(start.first(std::min(start.size(), sizeof(format::Prologue))));
    const format::Prologue prologue = load_prologue(start);
    if (prologue.byte_order > format::ByteOrder::little) {
        throw_damaged(offsetof(format::Prologue, byte_order), "unknown byte order");
    }
    if (prologue.major_version != format::major_version || prologue.minor_version != format::minor_version) {
        throw Error{Errc::bad_region, fmt::format("format version {}.{} at offset 5; only 2.0 can be read",
                                                  prologue.major_version, prologue.minor_version)};
    }
    if (prologue.accessible == 0) {
        throw NotReady{
            "the region is not marked as ready (offset 7); try again once its process has started"};
    }
    if (prologue.used_bytes < 0 || prologue.entry_count < 0) {
        throw_damaged(offsetof(format::Prologue, used_bytes), "a negative size or count");
    }
    if (std::cmp_greater(prologue.used_bytes, capacity)) {
        throw_damaged(capacity, fmt::format("truncated, with {} bytes in use", prologue.used_bytes));
    }
    if (std::cmp_less(prologue.first_entry_at, sizeof prologue) ||
        std::cmp_greater(prologue.first_entry_at, capacity) || prologue.first_entry_at % 4 != 0) {
        throw_damaged(offsetof(format::Prologue, first_entry_at), "the first entry is misplaced");
    }
    return prologue;
}

void Indexer::reset(Snapshot& snapshot) noexcept {
    static constinit std::atomic<std::uint64_t> layouts{0};
    *this = {};
    snapshot.slots_.clear();
    snapshot.buckets_.clear();
    snapshot.indexed_bytes_ = 0;
    snapshot.layout_ = ++layouts;
}

void Indexer::update(Snapshot& snapshot) {
    const std::span<const char> bytes = snapshot.bytes_;
    const format::Prologue prologue = checked_prologue(bytes, snapshot.capacity_);
    if (snapshot.layout_ == 0 || snapshot.indexed_bytes_ > bytes.size() ||
        (walked_ > 0 && hash_of_last(snapshot) != last_hash_)) {
        reset(snapshot);
    }
    snapshot.swapped_ = prologue.byte_order != format::native_order;
    const auto counted = static_cast<std::size_t>(prologue.entry_count);
    reserve(snapshot, std::min(counted, bytes.size() / sizeof(EntryHeader)));

    std::size_t& at = snapshot.indexed_bytes_;
    at = walked_ > 0 ? at : std::min(static_cast<std::size_t>(prologue.first_entry_at), bytes.size());
    for (;; ++walked_) {
        const std::size_t room = bytes.size() - at;
        const auto header =
            room < sizeof(EntryHeader) ? EntryHeader{} : load_header(bytes, at, snapshot.swapped_);
        if (const std::string_view cause = flaw(header, room); !cause.empty()) {
            if (walked_ + 1 < counted || !may_be_unfinished(header)) {
                throw_damaged(at, cause);
            }
            break;
        }
        const std::size_t name_at = at + static_cast<std::size_t>(header.name_at);
        const std::size_t value_at = at + static_cast<std::size_t>(header.value_at);
        const std::size_t name_bytes = ::strnlen(&bytes[name_at], value_at - name_at);
        insert(snapshot, {.name_at = static_cast<std::uint32_t>(name_at),
                          .name_bytes = static_cast<std::uint32_t>(name_bytes),
                          .value_at = static_cast<std::uint32_t>(value_at),
                          .text_bytes = static_cast<std::uint32_t>(header.text_bytes),
                          .units = header.units,
                          .variability = header.variability,
                          .supported = (header.flags & format::supported_flag) != 0});
        last_at_ = at;
        last_bytes_ = value_at - at;
        at += static_cast<std::size_t>(header.entry_bytes);
    }
    last_hash_ = hash_of_last(snapshot);
    check_frequency(snapshot);
}

std::size_t Indexer::hash_of_last(const Snapshot& snapshot) const noexcept {
    return std::hash<std::string_view>{}({&snapshot.bytes_[last_at_], last_bytes_});
}

void Indexer::check_frequency(const Snapshot& snapshot) {
    if (const auto position = snapshot.position(names::frequency);
        position && snapshot[*position].integer <= 0) {
        throw_damaged(snapshot.slots_[*position].value_at,
                      fmt::format("{} is {}", names::frequency, snapshot[*position].integer));
    }
}

std::optional<std::size_t> Indexer::position_of(const Snapshot& snapshot, std::string_view name) noexcept {
    const auto place = place_of(snapshot, name);
    if (!place || snapshot.buckets_[place->bucket] == 0) {
        return std::nullopt;
    }
    return (snapshot.buckets_[place->bucket] & position_bits) - 1;
}

std::optional<Indexer::Place> Indexer::place_of(const Snapshot& snapshot, std::string_view name) noexcept {
    // The table is at most half full, so only names chosen to collide come near this many steps.
    constexpr std::size_t most_steps = 256;
    const std::size_t hash = std::hash<std::string_view>{}(name);
    const std::uint32_t tag = static_cast<std::uint32_t>(hash) & ~position_bits;
    const auto holds_name = [&](std::uint32_t content) {
        const Snapshot::Slot& slot = snapshot.slots_[(content & position_bits) - 1];
        return std::string_view{&snapshot.bytes_[slot.name_at], slot.name_bytes} == name;
    };
    for (std::size_t step = 0; step < std::min(most_steps, snapshot.buckets_.size()); ++step) {
        const std::size_t bucket = (hash + step) & (snapshot.buckets_.size() - 1);
        if (const std::uint32_t content = snapshot.buckets_[bucket];
            content == 0 || ((content & ~position_bits) == tag && holds_name(content))) {
            return Place{.bucket = bucket, .tag = tag};
        }
    }
    return std::nullopt;
}

void Indexer::reserve(Snapshot& snapshot, std::size_t entries) {
    if (2 * entries <= snapshot.buckets_.size()) {
        return;
    }
    const std::size_t buckets = std::bit_ceil(2 * entries);
    os::reserve_and_populate(snapshot.slots_, entries);
    os::reserve_and_populate(snapshot.buckets_, buckets);
    snapshot.buckets_.assign(buckets, 0);
    for (std::uint32_t position = 0; position < snapshot.size(); ++position) {
        if (const auto place = place_of(snapshot, snapshot[position].name)) {
            snapshot.buckets_[place->bucket] = place->tag | (position + 1);
        }
    }
}

void Indexer::insert(Snapshot& snapshot, const Snapshot::Slot& slot) {
    reserve(snapshot, snapshot.size() + 1);
    const auto place = place_of(snapshot, {&snapshot.bytes_[slot.name_at], slot.name_bytes});
    if (!place) {
        throw_damaged(slot.name_at, "too many names have one hash");
    }
    if (std::uint32_t& taken = snapshot.buckets_[place->bucket]; taken != 0) {
        snapshot.slots_[(taken & position_bits) - 1] = slot;
    } else {
        snapshot.slots_.push_back(slot);
        taken = place->tag | static_cast<std::uint32_t>(snapshot.size());
    }
}

}  // namespace perfdata::reader
