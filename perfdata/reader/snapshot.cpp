#include <perfdata/snapshot.hpp>

#include "perfdata/reader/decode.hpp"
#include "perfdata/reader/indexer.hpp"
#include "perfdata/reader/sampler.hpp"

namespace perfdata {

Snapshot Snapshot::parse(std::span<const std::byte> region) {
    reader::check_capacity(region.size());
    const std::span text{reinterpret_cast<const char*>(region.data()), region.size()};
    Snapshot snapshot;
    snapshot.bytes_.assign(text.begin(), text.end());
    snapshot.capacity_ = region.size();
    reader::Indexer{}.update(snapshot);
    snapshot.freshness_ = reader::is_mid_tick(snapshot) ? Freshness::torn : Freshness::current;
    return snapshot;
}

Entry Snapshot::operator[](std::size_t position) const noexcept {
    const Slot& slot = slots_[position];
    Entry entry{.name = {&bytes_[slot.name_at], slot.name_bytes},
                .units = slot.units,
                .variability = slot.variability,
                .supported = slot.supported,
                .integer = 0,
                .text = {}};
    if (entry.is_text()) {
        entry.text = {&bytes_[slot.value_at], ::strnlen(&bytes_[slot.value_at], slot.text_bytes)};
    } else {
        entry.integer = reader::to_native(reader::load<std::int64_t>(bytes_, slot.value_at), swapped_);
    }
    return entry;
}

std::optional<std::size_t> Snapshot::position(std::string_view name) const noexcept {
    return reader::Indexer::position_of(*this, name);
}

std::optional<Entry> Snapshot::find(std::string_view name) const noexcept {
    const auto found = position(name);
    return found ? std::optional{(*this)[*found]} : std::nullopt;
}

std::optional<std::int64_t> Snapshot::integer(std::string_view name) const noexcept {
    const auto entry = find(name);
    return entry && !entry->is_text() ? std::optional{entry->integer} : std::nullopt;
}

std::optional<std::string_view> Snapshot::text(std::string_view name) const noexcept {
    const auto entry = find(name);
    return entry && entry->is_text() ? std::optional{entry->text} : std::nullopt;
}

std::size_t Snapshot::overflow_bytes() const noexcept {
    return indexed_bytes_ == 0 ? 0 : static_cast<std::uint32_t>(reader::load_prologue(bytes_).overflow_bytes);
}

std::span<const std::byte> Snapshot::bytes() const noexcept {
    return std::as_bytes(std::span{bytes_}.first(indexed_bytes_));
}

}  // namespace perfdata
