#include "jstat_like/views/ps/ps.hpp"

#include <fmt/format.h>

#include <map>

#include "jstat_like/common/json.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/common/process_name.hpp"
#include "perfdata/finder/watcher.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;
using perfdata::finder::Process;
using perfdata::finder::Skipped;

constexpr std::string_view ps_usage = R"(List the processes that publish counters, as jps does
Usage: pdstat ps [-q] [-mlvV] [--json]

Options:
  -q       Only pids
  -m       Add the program's arguments
  -l       The main class or jar in full
  -v       Add the JVM's options
  -V       Add the options from a flags file
  --json   One object a line, with all of these, the user and the whole command line

Examples:
  pdstat ps -lm
  pdstat ps --json | jq -r 'select(.user == "kafka") | .pid'
)";

struct Options {
    std::string letters;  // of m, l, v and V
    bool quiet = false;
    bool json = false;
    bool help = false;

    [[nodiscard]] bool has(char letter) const { return letters.find(letter) != std::string::npos; }
};

[[noreturn]] void refuse(const std::string& message) {
    throw perfdata::Error{perfdata::Errc::invalid_argument, message};
}

void check_host(std::string_view host) {
    if (host != "localhost" && host != "//localhost" && host != "local://localhost") {
        refuse(fmt::format("{}: remote (RMI) hosts are not supported; run `pdstat ps` there, as over ssh",
                           host));
    }
}

Options parse(std::span<const std::string_view> words) {
    Options options;
    bool has_host = false;
    for (const std::string_view word : words) {
        if (word.starts_with("-J")) {
            continue;
        }
        if (word == "--json") {
            options.json = true;
        } else if (has_host) {
            refuse("invalid argument count; see `pdstat ps --help`");
        } else if (word == "-?" || word == "-h" || word == "-help" || word == "--help") {
            options.help = true;
        } else if (word == "-q") {
            options.quiet = true;
        } else if (!word.starts_with('-')) {
            check_host(word);
            has_host = true;
        } else if (word.find_first_not_of("mlvV", 1) == std::string_view::npos) {
            options.letters += word;
        } else {
            refuse(fmt::format("illegal argument: {}; see `pdstat ps --help`", word));
        }
    }
    return options;
}

std::string on_one_line(std::string_view text) {
    std::string line;
    for (const char letter : text) {
        if (letter == '\n' || letter == '\r') {
            line += letter == '\n' ? "\\n" : "\\r";
        } else {
            line += letter;
        }
    }
    return line;
}

/// What follows the pid.
std::string description(const perfdata::Snapshot& snapshot, const Options& options) {
    std::string text{options.has('l') ? long_name(snapshot) : short_name(snapshot)};
    const auto add = [&](char letter, std::string_view part) {
        if (options.has(letter) && !part.empty()) {
            text.append(" ").append(part);
        }
    };
    const std::string_view command = snapshot.text(names::command).value_or(unknown_text);
    add('m', command == unknown_text ? command : arguments_of(command));
    add('v', on_one_line(snapshot.text(names::vm_arguments).value_or(unknown_text)));
    add('V', snapshot.text(names::vm_flags).value_or(unknown_text));
    return for_stdout(text);
}

/// The arguments, taken from the command line where the counter holds only their start.
std::optional<std::string> whole_arguments(const Process& process) {
    constexpr std::size_t longest_counter = 1024;
    const auto command = process.snapshot.text(names::command);
    if (!command) {
        return std::nullopt;
    }
    const std::string_view arguments = arguments_of(*command);
    const std::string line = fmt::to_string(fmt::join(process.command_line, " "));
    const std::size_t at = command->size() == longest_counter ? line.find(*command) : std::string::npos;
    return std::string{at == std::string::npos ? arguments : arguments_of(std::string_view{line}.substr(at))};
}

std::string json_line(const Process& process) {
    const perfdata::Snapshot& snapshot = process.snapshot;
    const bool is_named = snapshot.text(names::command).has_value();
    return JsonObject{}
        .add("pid", process.pid)
        .add("name", is_named ? std::optional{short_name(snapshot)} : std::nullopt)
        .add("main", is_named ? std::optional{long_name(snapshot)} : std::nullopt)
        .add("arguments", whole_arguments(process))
        .add("jvm_options", snapshot.text(names::vm_arguments))
        .add("jvm_flags", snapshot.text(names::vm_flags))
        .add("user", perfdata::proc::user_name(process.user))
        .add("command_line", process.command_line)
        .line();
}

std::string line(const Process& process, const Options& options) {
    return options.json ? json_line(process)
                        : fmt::format("{} {}\n", process.pid, description(process.snapshot, options));
}

std::string line(const Skipped& skipped, const Options& options) {
    return options.json ? JsonObject{}.add("pid", skipped.pid).add("error", skipped.error.what()).line()
                        : fmt::format("{} -- process information unavailable\n", skipped.pid);
}

std::string pid_line(pid_t pid, const Options& options) {
    return options.json ? JsonObject{}.add("pid", pid).line() : fmt::format("{}\n", pid);
}

}  // namespace

void run_ps(std::span<const std::string_view> words) {
    const Options options = parse(words);
    if (options.help) {
        print(ps_usage);
        return;
    }
    // A name is sound even in the middle of a tick, so a publisher is hardly waited for.
    perfdata::finder::Watcher watcher{{.limits = {.patience = std::chrono::milliseconds{16}, .start_up = {}},
                                       .command_lines = options.json}};
    const perfdata::finder::Listing& listing = watcher.refresh();
    std::map<pid_t, std::string> lines;
    const auto add = [&](const auto& processes) {
        for (const auto& process : processes) {
            lines[process.pid] = options.quiet ? pid_line(process.pid, options) : line(process, options);
        }
    };
    add(listing.processes);
    add(listing.skipped);
    std::string text;
    for (const auto& entry : lines) {
        text += entry.second;
    }
    print(text);
}

}  // namespace pdstat
