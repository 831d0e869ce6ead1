#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/sample/application.hpp"

namespace pdstat {

/// How many of one process's own counters are taken: the oldest.
inline constexpr std::size_t most_application_counters = 1000;

/// Whether a name is in one of the runtime's name spaces.
[[nodiscard]] bool is_runtimes_name(std::string_view name);

/// Whether an entry is a number of the application's own, and not of its runtime's.
[[nodiscard]] bool is_applications(const perfdata::Entry& entry);

/// Picks from a region the numbers that are the application's own.
class ApplicationCounters {
public:
    /// Sets all of `figures` but the histograms. It leaves out the positions that are `taken` by those.
    void read(const Counters& counters, ApplicationFigures& figures, const std::vector<bool>& taken = {});

private:
    struct Picked {
        std::size_t position;
        Rising<std::int64_t> total;
    };

    void pick(const perfdata::Snapshot& snapshot, const std::vector<bool>& taken);

    EntryWatch entries_;
    std::shared_ptr<const std::vector<CounterKind>> kinds_ = std::make_shared<std::vector<CounterKind>>();
    std::vector<Picked> picked_;  // one for each kind
    std::size_t dropped_ = 0;
};

}  // namespace pdstat
