#pragma once

#include <perfdata/perfdata.h>
#include <perfdata/region.hpp>

#include <memory>
#include <utility>
#include <vector>

#include "perfdata/writer/process_state.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name
struct perfdata_region {
    explicit perfdata_region(perfdata::RegionOptions options) : region{std::move(options)} {}

    /// Makes a handle that lives as long as this one.
    template <typename Handle, typename... Parts>
    Handle* own(Parts&&... parts) {
        const std::shared_ptr<Handle> handle{new Handle{std::forward<Parts>(parts)...}};
        const auto lock = perfdata::detail::lock_writer();
        handles.push_back(handle);
        return handle.get();
    }

    perfdata::Region region;
    std::vector<std::shared_ptr<void>> handles;
    std::shared_ptr<perfdata_region> self;  // the caller's share, until it closes the region
};
