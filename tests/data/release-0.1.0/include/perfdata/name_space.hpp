#pragma once

#include <perfdata/export.h>
#include <perfdata/attributes.hpp>
#include <perfdata/values.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace perfdata {

namespace detail {
class Registry;
}

/// The longest name of a value.
inline constexpr std::size_t max_name_bytes = 255;
/// The longest text of a value.
inline constexpr std::size_t max_text_bytes = 1024;

/// Makes the values of a Region, under a common prefix. Any thread may do so at any time; it takes a short
/// lock and allocates, but never waits on the file system. Readers see a new value from the next tick on.
///
/// A name is parts joined by dots, with no space, `=` or control character. Each function throws Error for
/// a name that is bad or taken. As in HotSpot, `jstat -snap` hides the names that start with `sun.`.
class PERFDATA_EXPORT NameSpace {
public:
    /// The names that start with `prefix` and a dot.
    [[nodiscard]] NameSpace name_space(std::string_view prefix) const;

    /// A total that starts at zero.
    [[nodiscard]] PerfCounter counter(std::string_view name, Units units) const;

    /// A number that may be set.
    [[nodiscard]] PerfVariable variable(std::string_view name, Units units, std::int64_t initial = 0) const;

    /// A text that may be set, with room for `max_bytes`.
    [[nodiscard]] PerfString string(std::string_view name, std::size_t max_bytes,
                                    std::string_view initial = {}) const;

    /// A number that never changes.
    void constant(std::string_view name, Units units, std::int64_t value) const;

    /// A text that never changes, cut to max_text_bytes.
    void constant(std::string_view name, std::string_view text) const;

    /// A number that each tick gets from `sample`; a monotonic one is kept from falling. The callbacks of a
    /// Region run one at a time on the thread that publishes, until the Region closes.
    /// They should not block. If one throws, its last value stays.
    void sampled(std::string_view name, Units units, Variability variability,
                 std::function<std::int64_t()> sample) const;

    /// Calls `prepare` at the start of each tick, so that several values can come from one reading.
    /// What it makes or sets is published in that same tick.
    void before_tick(std::function<void()> prepare) const;

protected:
    NameSpace(std::shared_ptr<detail::Registry> registry, std::string prefix) noexcept;

private:
    [[nodiscard]] std::string full_name(std::string_view name) const;

    std::shared_ptr<detail::Registry> registry_;
    std::string prefix_;
};

}  // namespace perfdata
