#pragma once

#include <perfdata/attributes.hpp>
#include <perfdata/region.hpp>

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_set>
#include <variant>
#include <vector>

#include "perfdata/format/layout.hpp"
#include "perfdata/os/zeroed_array.hpp"
#include "perfdata/writer/text_cell.hpp"

namespace perfdata::detail {

/// The first of a counter's cells; see lanes.hpp.
struct CounterCells {
    std::int64_t* first = nullptr;
};
/// On a cache line of its own, so that threads which set different variables do not slow each other.
struct alignas(64) VariableCell {
    explicit VariableCell(std::int64_t initial) noexcept : value{initial} {}

    std::atomic<std::int64_t> value;
};
using SampleCallback = std::function<std::int64_t()>;

/// Where a tick gets a value: a constant, or what a handle writes, or a callback.
using ValueOrigin = std::variant<std::int64_t, std::string, CounterCells, std::unique_ptr<VariableCell>,
                                 std::unique_ptr<TextCell>, SampleCallback>;

/// One value of a region.
struct Definition {
    std::string name;
    format::EntryHeader header;
    std::size_t entry_at;  // zero if it did not fit
    ValueOrigin origin;
};

/// A region's values in private memory, in the order of their entries. It only grows, and what it hands out
/// never moves. Any thread may use it.
class Registry {
public:
    /// What one publisher has taken from the registry so far.
    struct Cursor {
        std::size_t revision = 0;
        std::size_t definitions = 0;
        std::vector<const std::function<void()>*> preparations;
    };

    explicit Registry(std::size_t capacity_bytes);

    /// Gives a CounterCells origin its cells. Throws Error if the name is taken.
    Definition& add(std::string name, Units units, Variability variability, ValueOrigin origin);

    /// Adds a callback that runs at the start of each tick.
    void add_preparation(std::function<void()> prepare);

    [[nodiscard]] static Registry& of(const NameSpace& names) noexcept { return *names.registry_; }

    /// The cells of a counter that has no entry of its own.
    [[nodiscard]] CounterCells add_unnamed_counter();

    /// Has enter_child() call `handler`. It is kept for good, so it must own nothing.
    void add_child_handler(std::function<void(Totals)> handler);

    /// Makes the values ready for the child of a fork, which has one thread.
    void enter_child(Totals totals);

    /// Moves `cursor` up to date, and appends the new definitions to `added`. Locks only if there is news.
    void catch_up(Cursor& cursor, std::vector<const Definition*>& added) const;

    /// Destroys the callbacks, and what they captured. No tick may run afterwards.
    void drop_callbacks();

    [[nodiscard]] std::size_t capacity_bytes() const noexcept { return capacity_bytes_; }

    /// How many definitions did not fit.
    [[nodiscard]] std::size_t omitted() const noexcept { return omitted_; }

private:
    [[nodiscard]] CounterCells allocate_counter();

    std::size_t capacity_bytes_;
    std::size_t used_bytes_ = sizeof(format::Prologue);
    std::atomic<std::size_t> omitted_{0};
    std::atomic<std::size_t> revision_{0};
    std::deque<Definition> definitions_;
    std::deque<std::function<void()>> preparations_;
    std::vector<std::function<void(Totals)>> child_handlers_;
    std::unordered_set<std::string_view> names_;
    std::deque<os::ZeroedArray<std::int64_t>> counter_blocks_;
    std::size_t counters_ = 0;
};

}  // namespace perfdata::detail
