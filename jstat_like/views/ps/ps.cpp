#include "jstat_like/views/ps/ps.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <map>

#include "jstat_like/common/output.hpp"
#include "jstat_like/common/vmid.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/views/table.hpp"

namespace pdstat::ps {
namespace {

constexpr std::string_view usage = R"(List the processes that can be read, as jps does
Usage: pdstat ps [-q] [-mlvV] [--json | --csv] [--from DIRECTORY [--since TIME] [--until TIME]]

Options:
  -q       Only pids
  -m       Add the program's arguments
  -l       The main class or jar in full
  -v       Add the JVM's options
  -V       Add the options from a flags file
  --json   One object a line, with all of these, the service name, the user and the whole command line
  --csv    The same as comma-separated values
  --from   List all that `pdstat record` saw, ended ones too, without arguments; - is standard input
  --since  Only from this time on, such as 03:00, 'yesterday 03:00', -10m or 2027-01-04T03:00Z
  --until  Only up to this time

Examples:
  pdstat ps -lm
  pdstat ps --json | jq -r 'select(.user == "kafka") | .pid'
)";

struct Options {
    std::string letters;  // of m, l, v and V
    bool quiet = false;
    RowFormat format = RowFormat::table;
    bool help = false;
    Replay replay;

    [[nodiscard]] bool has(char letter) const { return letters.contains(letter); }
};

[[noreturn]] void refuse(const std::string& message) {
    throw perfdata::Error{perfdata::Errc::invalid_argument, message};
}

void check_host(std::string_view host) {
    if (host != "localhost" && host != "//localhost" && host != "local://localhost") {
        throw RemoteTarget{host, "", host};
    }
}

/// Takes out `--from`, `--since` and `--until`, each with a value after a space or `=`.
std::vector<std::string_view> take_replay_options(std::span<const std::string_view> words, Replay& replay) {
    const std::map<std::string_view, std::string*> values{
        {"--from", &replay.from}, {"--since", &replay.since}, {"--until", &replay.until}};
    std::vector<std::string_view> others;
    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view name = words[at].substr(0, words[at].find('='));
        const auto found = values.find(name);
        if (found == values.end()) {
            others.push_back(words[at]);
            continue;
        }
        if (name != words[at]) {
            *found->second = words[at].substr(name.size() + 1);
        } else if (++at < words.size()) {
            *found->second = words[at];
        }
        if (found->second->empty()) {
            refuse(fmt::format("{} needs a value; see `pdstat ps --help`", name));
        }
    }
    if (!replay.is_given() && others.size() != words.size()) {
        refuse("--since and --until need --from; see `pdstat ps --help`");
    }
    return others;
}

Options parse(std::span<const std::string_view> words) {
    Options options;
    bool has_host = false;
    for (const std::string_view word : take_replay_options(words, options.replay)) {
        if (word.starts_with("-J")) {
            continue;
        }
        if (word == "--json" || word == "--csv") {
            options.format = word == "--json" ? RowFormat::json : RowFormat::csv;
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

/// What follows the pid. For a process that jps would not list, the same form is filled from its names.
std::string jps_text(const Sample& sample, const Launch& launch, const Options& options) {
    const JpsLine line = launch.jps.value_or(JpsLine{sample.description.short_name,
                                                     launch.main.value_or(sample.description.name),
                                                     launch.arguments.value_or(""), "", ""});
    std::string text = options.has('l') ? line.long_name : line.short_name;
    const auto add = [&](char letter, std::string_view part) {
        if (options.has(letter) && !part.empty()) {
            text.append(" ").append(part);
        }
    };
    add('m', line.arguments);
    add('v', on_one_line(line.options));
    add('V', line.flags);
    return for_stdout(text);
}

std::vector<Field> fields_of(const Sample& sample, const Launch& launch) {
    const Description& about = sample.description;
    return {
        field("pid", std::int64_t{sample.key.pid}),
        text_field("name", about.short_name),
        text_field("service_name", about.service_name),
        text_field("runtime", about.runtime),
        field("main", launch.main),
        field("arguments", launch.arguments),
        field("jvm_options", launch.options),
        field("jvm_options_are_cut", launch.options ? std::optional{launch.options_are_cut} : std::nullopt),
        field("jvm_flags", launch.flags),
        text_field("user", about.user),
        text_field("container_id", about.container_id),
        text_field("pod_uid", about.pod_uid),
        {.key = "command_line", .value = launch.command_line}};
}

/// A process of the listing.
struct Listed {
    const Sample* sample = nullptr;
    const Skipped* skipped = nullptr;
};

std::string line_of(pid_t pid, const Listed& listed, const Options& options, RowPrinter& printer) {
    const Launch none;
    const Launch& launch = listed.sample != nullptr && listed.sample->launch ? *listed.sample->launch : none;
    if (options.format == RowFormat::table) {
        if (options.quiet) {
            return fmt::format("{}\n", pid);
        }
        return fmt::format("{} {}\n", pid,
                           listed.sample != nullptr ? jps_text(*listed.sample, launch, options)
                                                    : "-- process information unavailable");
    }
    // CSV has the same columns in every row.
    const bool is_csv = options.format == RowFormat::csv;
    std::vector<Field> row{field("pid", std::int64_t{pid})};
    if (!options.quiet && (listed.sample != nullptr || is_csv)) {
        row = fields_of(listed.sample != nullptr ? *listed.sample : Sample{.key = {.pid = pid}}, launch);
    }
    if (!options.quiet && (listed.skipped != nullptr || is_csv)) {
        row.push_back(field(
            "error", listed.skipped != nullptr ? std::optional{listed.skipped->message} : std::nullopt));
    }
    return printer.lines(row);
}

void print_frame(const Frame& frame, const Options& options, Listing listing, RowPrinter& printer) {
    std::map<pid_t, Listed> processes;
    for (const Sample& sample : frame.samples) {
        if (listing == Listing::all || (sample.launch && sample.launch->jps)) {
            processes[sample.key.pid].sample = &sample;
        }
    }
    for (const Skipped& skipped : frame.skipped) {
        if (listing == Listing::all || skipped.has_region) {
            processes[skipped.pid].skipped = &skipped;
        }
    }
    std::string text;
    for (const auto& [pid, listed] : processes) {
        text += line_of(pid, listed, options, printer);
    }
    print(text);
}

}  // namespace

void run(std::span<const std::string_view> words, Listing listing) {
    const Options options = parse(words);
    if (options.help) {
        print(usage);
        return;
    }
    RowPrinter printer{options.format};
    if (options.replay.is_given()) {
        const auto census = open_recorded_census(options.replay);
        while (const auto frame = census->read()) {
            print_frame(*frame, options, Listing::all, printer);
        }
        return;
    }
    // Names are valid even while a process is updating its counters, so we hardly wait for it to finish.
    const Wanted wanted{.names = options.format != RowFormat::table,
                        .patience = std::chrono::milliseconds{16}};
    const Frame frame = open_host(wanted)->read().value_or(Frame{});
    print_frame(frame, options, listing, printer);
}

}  // namespace pdstat::ps
