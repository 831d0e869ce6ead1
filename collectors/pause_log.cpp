#include "collectors/pause_log.hpp"

#include <algorithm>
#include <string>

#include "perfdata/format/names.hpp"
#include "perfdata/writer/registry.hpp"

namespace perfdata::detail {
namespace {

// A region has one page of the log for each so many bytes, which leaves a small one its room.
constexpr std::size_t capacity_per_log_page = 16 * max_text_bytes;

}  // namespace

PauseLog::PauseLog(NameSpace names, const Causes& causes)
    : names_{std::move(names)},
      causes_{causes},
      page_count_{
          std::min(static_cast<std::int64_t>(Registry::of(names_).capacity_bytes() / capacity_per_log_page),
                   max_pages)} {}

void PauseLog::record(const FinishedPause& pause, std::optional<std::int64_t> heap_after) noexcept {
    Slot& slot = slot_of(pause.sequence);
    // A thread that was held up here for a whole turn of the ring must not mix its pause with another.
    std::int64_t older = slot.sequence.load(std::memory_order_relaxed);
    if (older == being_written || older > pause.sequence ||
        !slot.sequence.compare_exchange_strong(older, being_written)) {
        return;
    }
    const Fields fields{static_cast<std::int64_t>(pause.collector), static_cast<std::int64_t>(pause.cause),
                        pause.start.count(), pause.length.count(), heap_after.value_or(unknown_size)};
    for (std::size_t field = 0; field < fields.size(); ++field) {
        slot.fields[field].store(fields[field], std::memory_order_release);
    }
    slot.sequence.store(pause.sequence, std::memory_order_release);
}

std::optional<PauseLog::Fields> PauseLog::read(std::int64_t sequence) noexcept {
    const Slot& slot = slot_of(sequence);
    if (slot.sequence != sequence) {
        return std::nullopt;
    }
    Fields fields{};
    std::ranges::copy(slot.fields, fields.begin());
    return slot.sequence == sequence ? std::optional{fields} : std::nullopt;
}

void PauseLog::prepare_tick(std::int64_t finished) {
    if (page_count_ == 0 || written_ == finished) {
        return;
    }
    for (written_ = std::max(written_, finished - ring_size); written_ < finished; ++written_) {
        const std::int64_t sequence = written_ + 1;
        if (const auto fields = read(sequence)) {
            append(sequence, *fields);
        } else if (slot_of(sequence).sequence < sequence && std::exchange(awaited_, sequence) != sequence) {
            // Its hook has counted it and has yet to record it, so it gets until the next tick.
            break;
        }
    }
    publish_page();
}

void PauseLog::append(std::int64_t sequence, const Fields& fields) {
    if (const std::int64_t page = (sequence - 1) / pauses_per_page; page != page_) {
        publish_page();
        page_ = page;
        text_bytes_ = 0;
    }
    std::string entry = text_bytes_ > 0 ? " " : "";
    entry += std::to_string(sequence);
    for (const std::int64_t field : fields) {
        entry += ',';
        entry += field != unknown_size ? std::to_string(field) : "";
    }
    if (text_bytes_ + entry.size() <= text_.size()) {
        text_bytes_ += entry.copy(&text_.at(text_bytes_), entry.size());
    }
    if (const auto cause = static_cast<std::size_t>(fields[1]); !published_causes_.test(cause)) {
        published_causes_.set(cause);
        names_.constant(std::string{names::pause_cause_prefix} + std::to_string(cause),
                        causes_.text_of(static_cast<CauseId>(cause)));
    }
}

void PauseLog::publish_page() {
    if (text_bytes_ == 0) {
        return;
    }
    const auto number = static_cast<std::size_t>(page_ % page_count_);
    std::optional<PerfString>& page = pages_.at(number);
    if (!page) {
        page = names_.string(std::string{names::pause_log_prefix} + std::to_string(number), max_text_bytes);
    }
    page->set({text_.data(), text_bytes_});
}

void PauseLog::enter_child(std::int64_t finished) noexcept {
    for (Slot& slot : ring_) {
        slot.sequence = 0;
    }
    for (const std::optional<PerfString>& page : pages_) {
        if (page) {
            page->set({});
        }
    }
    written_ = finished;
    awaited_ = 0;
    text_bytes_ = 0;
}

}  // namespace perfdata::detail
