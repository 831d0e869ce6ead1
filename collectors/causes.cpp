#include "collectors/causes.hpp"

#include "perfdata/writer/text_cell.hpp"

namespace perfdata::detail {

Causes::Causes() noexcept {
    id_of("No GC");
    id_of("Other");
}

CauseId Causes::id_of(std::string_view text) noexcept {
    if (text.size() > max_bytes) {
        text = fit_text(text, max_bytes);
    }
    std::size_t taken = taken_;
    for (std::size_t id = 0; id < taken; ++id) {
        if (slots_[id].filled && slots_[id].text() == text) {
            return static_cast<CauseId>(id);
        }
    }
    // Two threads that bring the same new text may each take a slot, which does no harm.
    do {
        if (taken == slots_.size()) {
            return CauseId::other;
        }
    } while (!taken_.compare_exchange_weak(taken, taken + 1));
    Slot& slot = slots_[taken];
    slot.size = static_cast<std::uint8_t>(text.copy(slot.letters.data(), max_bytes));
    slot.filled = true;
    return static_cast<CauseId>(taken);
}

std::string_view Causes::text_of(CauseId id) const noexcept {
    return slots_[static_cast<std::size_t>(id)].text();
}

}  // namespace perfdata::detail
