#include "jstat_like/views/top/board.hpp"

#include <fmt/format.h>

#include "jstat_like/common/process_name.hpp"
#include "jstat_like/views/top/page.hpp"

namespace pdstat::top {
namespace {

std::string runtime_of(const Identity& identity) {
    std::string runtime = identity.runtime;
    if (identity.is_jvm) {
        std::string_view version = identity.version;
        version.remove_prefix(version.starts_with("1.") ? 2 : 0);
        version = version.substr(0, version.find_first_not_of("0123456789"));
        runtime = version.empty() ? "Java" : fmt::format("Java {}", version);
    }
    if (!mentions(runtime, identity.collector)) {
        runtime.append(runtime.empty() ? "" : " ").append(identity.collector);
    }
    return runtime.empty() ? "-" : displayable(runtime);
}

}  // namespace

Board::Board() : model_{{.command_lines = true}} {}

void Board::refresh() {
    rows_.clear();
    const HostMetrics& host = model_.refresh();
    for (const std::uint64_t serial : host.ended) {
        histories_.erase(serial);
    }
    for (const HostProcess& process : host.processes) {
        History& history = histories_[process.serial];
        history.add(process.metrics, process.process.sampled_at);
        const std::string_view name = process.metrics.identity.is_jvm ? short_name(process.process.snapshot)
                                                                      : process.metrics.identity.name;
        rows_.push_back({.host = process,
                         .history = history,
                         .name = displayable(name.substr(0, longest_name)),
                         .user = displayable(process.user),
                         .runtime = runtime_of(process.metrics.identity)});
    }
    skipped_ = host.skipped;
}

std::string skipped_message(const perfdata::finder::Skipped& skipped) {
    return fmt::format("pid {}: {}", skipped.pid, skipped.error.what());
}

}  // namespace pdstat::top
