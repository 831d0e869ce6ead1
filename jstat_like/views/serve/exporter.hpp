#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>
#include <unordered_map>

#include "jstat_like/model/host_model.hpp"
#include "jstat_like/views/serve/exposition.hpp"
#include "jstat_like/views/serve/families.hpp"
#include "jstat_like/views/serve/process_series.hpp"

namespace pdstat {

/// A region with more bytes in use is skipped.
inline constexpr std::size_t most_region_bytes = std::size_t{1} << 20;

/// The series of every process on the host. For one thread at a time.
class Exporter {
public:
    Exporter();

    /// Samples every process now.
    [[nodiscard]] Page scrape();

private:
    void add_own_series(const HostMetrics& host, std::size_t dropped, Seconds duration);

    HostModel host_;
    Exposition exposition_;
    Families families_{exposition_};
    std::unordered_map<std::uint64_t, ProcessSeries> series_;  // by the process's serial
    std::map<std::string_view, std::int64_t> skips_;           // by reason
};

}  // namespace pdstat
