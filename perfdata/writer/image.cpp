#include "perfdata/writer/image.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

namespace perfdata::detail {

Image::Image(std::size_t capacity_bytes)
    : bytes_{capacity_bytes},
      prologue_{.magic = format::magic,
                .byte_order = format::native_order,
                .major_version = format::major_version,
                .minor_version = format::minor_version,
                .accessible = 1,
                .used_bytes = sizeof(format::Prologue),
                .overflow_bytes = 0,
                .last_added = 0,
                .first_entry_at = sizeof(format::Prologue),
                .entry_count = 0},
      changed_pages_(capacity_bytes / page_bytes) {
    // So that a steady tick does not allocate.
    changes_.reserve(changed_pages_.size() / 2 + 1);
}

void Image::append(const Definition& definition, std::chrono::nanoseconds uptime) {
    const format::EntryHeader& header = definition.header;
    if (definition.entry_at == 0) {
        const std::int32_t headroom = std::numeric_limits<std::int32_t>::max() - prologue_.overflow_bytes;
        prologue_.overflow_bytes += std::min(header.entry_bytes, headroom);
    } else {
        last_entry_at_ = definition.entry_at;
        std::byte* entry = &bytes_.span()[last_entry_at_];
        std::memcpy(entry, &header, sizeof header);
        std::memcpy(entry + header.name_at, definition.name.c_str(), definition.name.size() + 1);
        prologue_.used_bytes += header.entry_bytes;
        prologue_.last_added = uptime.count();
        ++prologue_.entry_count;
    }
    std::memcpy(bytes_.span().data(), &prologue_, sizeof prologue_);
    has_news_ = true;
}

std::int64_t Image::number_at(std::size_t at) const noexcept {
    std::int64_t value = 0;
    std::memcpy(&value, &bytes_.span()[at], sizeof value);
    return value;
}

void Image::store(std::size_t at, std::int64_t value) noexcept {
    if (number_at(at) != value) {
        std::memcpy(&bytes_.span()[at], &value, sizeof value);
        changed_pages_[at / page_bytes] = 1;
        has_news_ = true;
    }
}

void Image::store(ByteRange room, std::string_view text) noexcept {
    char* letters = reinterpret_cast<char*>(&bytes_.span()[room.at]);
    if (text != letters) {
        std::fill(std::ranges::copy(text, letters).out, letters + room.size, '\0');
        // A text is shorter than a page, so it lies on two at most.
        changed_pages_[room.at / page_bytes] = 1;
        changed_pages_[(room.at + room.size - 1) / page_bytes] = 1;
        has_news_ = true;
    }
}

std::span<const ByteRange> Image::take_changes(std::size_t end) {
    changes_.clear();
    for (std::size_t page = 0; page * page_bytes < used_bytes(); ++page) {
        const std::size_t from = std::max(page * page_bytes, sizeof(format::Prologue));
        if (std::exchange(changed_pages_[page], 0) == 0 || from >= end) {
            continue;
        }
        const std::size_t size = std::min((page + 1) * page_bytes, end) - from;
        if (!changes_.empty() && changes_.back().at + changes_.back().size == from) {
            changes_.back().size += size;
        } else {
            changes_.push_back({from, size});
        }
    }
    return changes_;
}

}  // namespace perfdata::detail
