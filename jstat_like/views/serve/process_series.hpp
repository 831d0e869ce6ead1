#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/model/counters.hpp"
#include "jstat_like/model/host_model.hpp"
#include "jstat_like/views/serve/families.hpp"
#include "jstat_like/views/serve/own_counters.hpp"

namespace pdstat {

/// Turns one process's successive samples into series.
class ProcessSeries {
public:
    void add(const HostProcess& process, const Families& families, Exposition& exposition);

    /// How many of the process's own counters were left out.
    [[nodiscard]] std::size_t dropped() const { return own_counters_.dropped(); }

private:
    struct Bucket {
        std::uint32_t position;
        std::string bound;  // its label
        Rising<std::int64_t> count{};
    };

    void describe(const HostProcess& process);
    void add_hotspot_counters(const Counters& counters, const Families& families);
    void add_pause_histogram(const Counters& counters, const Families& families);
    void find_buckets(const perfdata::Snapshot& snapshot);

    std::optional<std::pair<Identity, std::string>> described_;  // with the user
    std::string labels_, process_info_, runtime_info_;

    Rising<Seconds> safepoint_time_, compilation_time_, pause_time_;
    Rising<std::int64_t> safepoints_, classes_loaded_, classes_unloaded_, threads_started_, pause_count_;
    EntryWatch entries_;
    std::vector<Bucket> buckets_;
    OwnCounters own_counters_;
};

}  // namespace pdstat
