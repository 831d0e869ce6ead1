#pragma once

#include <CLI/App.hpp>

#include <memory>

#include "jstat_like/views/record/record.hpp"

namespace pdstat {

/// Adds `pdstat record`.
inline void add_record_command(CLI::App& pdstat) {
    const auto options = std::make_shared<RecordOptions>();
    CLI::App& command = *pdstat.add_subcommand("record", "Keep the history of every process, or of one");
    const auto add = [&command](const char* name, std::string& value, const char* type, const char* help) {
        return command.add_option(name, value, help)->type_name(type)->capture_default_str();
    };
    command.add_option("TARGET", options->target,
                       "A pid, or a unique part of a name; without it, every process");
    add("-o,--output", options->output, "DIRECTORY", "Where to keep it; - for standard output")->required();
    add("--interval", options->interval, "DURATION", "Between samples");
    add("--keep", options->keep, "DURATION", "Remove files that are older");
    add("--max-size", options->max_size, "SIZE", "Remove the oldest files to stay within this");
    add("--for", options->duration, "DURATION",
        "Stop after this long; without it, at Ctrl-C or the target's end");
    add("--flush", options->flush, "DURATION", "Between writes to the directory");
    command.footer(
        "ps, cpu, heap, pauses, top and why read a recording with --from. It holds no arguments, options\n"
        "or environment, and only its owner may read it.\n\n"
        "Examples:\n  pdstat record -o history\n"
        "  pdstat pauses --from history --since 03:00 --until 03:10 Kafka\n"
        "  kubectl exec POD -- pdstat record -o - | pdstat top --from -");
    command.callback([options] { record(*options); });
}

}  // namespace pdstat
