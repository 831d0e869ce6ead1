#pragma once

#include <perfdata/region.hpp>

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace perfdata::detail {

/// Publishes counters that show a reading which the monitor takes at the start of each tick. One reading for
/// all related counters is what makes each total equal the sum of its parts. A reading must outlive the
/// ticks.
class Readings {
public:
    explicit Readings(NameSpace region_names) noexcept : names{std::move(region_names)} {}

    void publish_variable(std::string_view name, Units units, const std::int64_t& reading) const;
    void publish_variable(std::string_view name, const std::chrono::nanoseconds& reading) const;

    void publish_total(std::string_view name, Units units, const std::int64_t& reading);
    void publish_total(std::string_view name, const std::chrono::nanoseconds& reading);

    /// A total that is left out if the kernel hides threads' CPU clocks.
    void publish_cpu_time(std::string_view name, const std::chrono::nanoseconds& reading);

    /// In the child of a fork, publishes the present reading of each total as the part that is not its own.
    void publish_inherited();

    const NameSpace names;

private:
    struct Total {
        std::string name;
        Units units;
        std::function<std::int64_t()> read;
        std::optional<PerfVariable> inherited{};
    };

    void add(Total total);

    std::deque<Total> totals_;
};

}  // namespace perfdata::detail
