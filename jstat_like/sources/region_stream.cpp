#include "jstat_like/sources/region_stream.hpp"

#include <fmt/format.h>

#include "jstat_like/common/output.hpp"
#include "jstat_like/runtimes/runtime.hpp"
#include "jstat_like/sources/guard.hpp"
#include "jstat_like/sources/pacer.hpp"
#include "jstat_like/sources/target_word.hpp"
#include "perfdata/finder/further_regions.hpp"

namespace pdstat {
namespace {

/// Throws if the process has figures although it has no region.
void point_to_other_commands(pid_t pid, std::string_view name) {
    const Look look{.pid = pid};
    Description description;
    try {
        const auto runtime = recognise_runtime(look, {.names = false});
        if (!runtime) {
            return;
        }
        Launch launch;
        runtime->describe(look, description, launch);
    } catch (const perfdata::Error& error) {
        throw perfdata::Error{error.code(), fmt::format("{}: {}", name, error.what())};
    }
    throw perfdata::Error{perfdata::Errc::no_region,
                          fmt::format("{2}: {1} has no counters; use `pdstat heap {0}` or `pdstat cpu {0}`",
                                      pid, description.runtime, name)};
}

perfdata::Reader open_reader(const Vmid& target, std::string_view name) {
    const HangAlarm alarm{name};
    const auto* pid = std::get_if<pid_t>(&target);
    try {
        return pid != nullptr ? perfdata::Reader::attach(*pid)
                              : perfdata::Reader::open(std::get<std::string>(target));
    } catch (const perfdata::Error& error) {
        if (pid != nullptr && error.code() == perfdata::Errc::no_region) {
            point_to_other_commands(*pid, name);
        }
        throw;
    }
}

}  // namespace

RegionStream::RegionStream(const Vmid& target)
    : name_{message_name(target)}, reader_{open_reader(target, name_)} {}

const perfdata::Snapshot& RegionStream::sample() {
    const perfdata::Snapshot& snapshot = [this]() -> const perfdata::Snapshot& {
        const HangAlarm alarm{name_};
        return reader_.sample();
    }();
    warnings_.check(snapshot);
    return snapshot;
}

std::vector<perfdata::Snapshot> RegionStream::further_regions() {
    std::vector<perfdata::Snapshot> snapshots;
    if (const auto process = pid()) {
        const HangAlarm alarm{name_};
        for (perfdata::finder::FurtherRegion& region : perfdata::finder::find_further_regions(*process)) {
            if (const perfdata::Snapshot* snapshot =
                    region.sample({.patience = std::chrono::milliseconds{100}})) {
                warnings_.check(*snapshot);
                snapshots.push_back(*snapshot);
            }
        }
    }
    return snapshots;
}

void RegionStream::play(const Schedule& schedule, const std::function<void(const perfdata::Snapshot&)>& use) {
    const perfdata::Snapshot* snapshot = &sample();
    Pacer pacer{schedule};
    const auto process = schedule.count != 1 ? pid() : std::nullopt;
    const perfdata::os::Descriptor end = process ? watch_for_end(*process) : perfdata::os::Descriptor{};
    for (use(*snapshot); pacer.wait(end.get()); use(*snapshot)) {
        try {
            snapshot = &sample();
        } catch (const perfdata::Error& error) {
            if (!is_end_of_target(error)) {
                throw;
            }
            report(error.what());
            return;
        }
    }
}

bool is_end_of_target(const perfdata::Error& error) {
    return error.code() == perfdata::Errc::no_such_process || error.code() == perfdata::Errc::no_region;
}

}  // namespace pdstat
