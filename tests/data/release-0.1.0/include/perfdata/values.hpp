// Handles to the values of a Region. They are cheap to copy, and keep working after their Region closes.
// Any thread may change a value, even with the world stopped: that never locks, allocates or calls the
// kernel.
#pragma once

#include <perfdata/cells.h>
#include <perfdata/export.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace perfdata {

class NameSpace;

namespace detail {
class TextCell;
struct Cells;
}  // namespace detail

/// A total that only grows, and loses nothing however many threads add to it.
class PERFDATA_EXPORT PerfCounter {
public:
    /// A negative amount is ignored. On x86-64 a signal handler may add too.
    void add(std::int64_t amount = 1) const noexcept { perfdata_detail_add(cells_.get(), amount); }

    /// The total so far.
    [[nodiscard]] std::int64_t value() const noexcept;

private:
    friend NameSpace;
    friend detail::Cells;
    explicit PerfCounter(std::shared_ptr<std::int64_t> cells) noexcept : cells_{std::move(cells)} {}

    std::shared_ptr<std::int64_t> cells_;
};

/// A number that may rise and fall.
class PERFDATA_EXPORT PerfVariable {
public:
    /// Replaces the value.
    void set(std::int64_t value) const noexcept { cell_->store(value, std::memory_order_relaxed); }

    /// Moves the value up or down, atomically.
    void add(std::int64_t change) const noexcept { cell_->fetch_add(change, std::memory_order_relaxed); }

    /// The latest value.
    [[nodiscard]] std::int64_t value() const noexcept { return cell_->load(std::memory_order_relaxed); }

private:
    friend NameSpace;
    friend detail::Cells;
    explicit PerfVariable(std::shared_ptr<std::atomic<std::int64_t>> cell) noexcept
        : cell_{std::move(cell)} {}

    std::shared_ptr<std::atomic<std::int64_t>> cell_;
};

/// A text that may change. Readers get one whole text, never a mix of two.
class PERFDATA_EXPORT PerfString {
public:
    /// Keeps what fits, up to the first NUL, and never half of a UTF-8 character.
    void set(std::string_view text) const noexcept;

    /// The latest text.
    [[nodiscard]] std::string value() const;

private:
    friend NameSpace;
    explicit PerfString(std::shared_ptr<detail::TextCell> cell) noexcept : cell_{std::move(cell)} {}

    std::shared_ptr<detail::TextCell> cell_;
};

}  // namespace perfdata
