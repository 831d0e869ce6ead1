#include "perfdata/finder/further_regions.hpp"

#include <perfdata/error.hpp>

#include "perfdata/finder/mapped_region.hpp"
#include "perfdata/finder/search.hpp"
#include "perfdata/format/names.hpp"

namespace perfdata::finder {

const Snapshot* FurtherRegion::sample(const reader::Limits& limits) try {
    if (!access_.reopen()) {
        return nullptr;
    }
    const os::Descriptor file = std::move(access_.file);
    const Snapshot& snapshot = sampler_.sample(
        {.fd = file.get(), .capacity = static_cast<std::size_t>(access_.bytes), .live = true}, limits);
    return snapshot.integer(names::last_tick).value_or(0) != 0 ? &snapshot : nullptr;
} catch (const Error&) {
    return nullptr;
}

std::vector<FurtherRegion> find_further_regions(pid_t pid) try {
    constexpr std::size_t most = 8;
    std::vector<Access> memfds = open_memfds({.pid = pid, .thread = pid}, most + 1);
    std::vector<FurtherRegion> regions;
    if (memfds.empty()) {
        return regions;
    }
    TempFiles temp_files;
    const std::optional<Access> main = search(pid, temp_files).access;
    for (Access& memfd : memfds) {
        if (main && main->location != memfd.location && regions.size() < most) {
            regions.emplace_back(std::move(memfd));
        }
    }
    return regions;
} catch (const Error&) {
    return {};
}

}  // namespace perfdata::finder
