#pragma once

#include <memory>

#include "jstat_like/views/command_line.hpp"
#include "jstat_like/views/heap/heap.hpp"

namespace pdstat {

/// Adds `pdstat heap`.
inline void add_heap_command(CLI::App& pdstat) {
    const auto options = std::make_shared<StreamOptions>();
    CLI::App& command = *pdstat.add_subcommand("heap", "Show where a process's memory goes");
    add_row_options(command, *options);
    command.footer(
        "Columns, in bytes:\n"
        "  USED, SIZE, MAX   the heap: in use now, committed, and at most\n"
        "  AFTER GC          in use when the latest collection ended\n"
        "  LIVE              what survived the latest collection of the whole heap\n"
        "  ALLOCATED         by the application, in all and each second\n"
        "  PROMOTED          to the old generation, in all and each second\n"
        "  RSS               the process's resident memory\n"
        "  CGROUP, LIMIT     what counts against its cgroup's memory limit, and that limit\n"
        "<= and >= mark a bound, ~ an estimate, and - what is unknown.\n\n"
        "Examples:\n  pdstat heap 4242 1s\n  pdstat heap --json Kafka 1m | jq .live_bytes");
    command.callback([options] { show_heap(*options); });
}

}  // namespace pdstat
