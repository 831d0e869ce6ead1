#include <algorithm>
#include <cstdlib>
#include <exception>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/cli/subcommands.hpp"
#include "jstat_like/cli/usage.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/common/vmid.hpp"
#include "jstat_like/counters/jstat/jstat.hpp"
#include "jstat_like/run/run.hpp"
#include "jstat_like/views/ps/ps.hpp"

namespace pdstat {
namespace {

void run_jstat(std::span<const std::string_view> words, jstat::CalledAs called_as) {
    const jstat::Arguments arguments = jstat::parse_arguments(words);
    if (arguments.mode == jstat::Mode::help) {
        print(usage);
    } else if (arguments.mode == jstat::Mode::version) {
        print("pdstat " PERFDATA_VERSION "\n");
    } else {
        jstat::run(arguments, called_as);
    }
}

/// Rewrites the forms that people try: `help`, `help COMMAND`, and a table's name without its dash.
void accept_other_spellings(std::vector<std::string>& words) {
    if (!words.empty() && words.front() == "help") {
        words.erase(words.begin());
        words.resize(std::min<std::size_t>(words.size(), 1));
        words.emplace_back("--help");
    }
    if (!words.empty() && jstat::is_mode_name(words.front())) {
        words.front() = words.size() == 2 && words.back() == "--help" ? "--help" : "-" + words.front();
    }
}

/// jstat and jps have grammars of their own, which CLI11 cannot express, and it would rewrite the
/// arguments that `run` passes on.
void dispatch(std::span<char*> command_line) {
    const std::string_view path = command_line.empty() ? "" : command_line.front();
    const std::string_view program = path.substr(path.rfind('/') + 1);
    std::vector<std::string> typed(command_line.begin() + (command_line.empty() ? 0 : 1), command_line.end());
    if (program != "jps" && program != "jstat") {
        accept_other_spellings(typed);
    }
    const std::vector<std::string_view> words(typed.begin(), typed.end());
    try {
        if (program == "jps") {
            ps::run(words, ps::Listing::as_jps);
        } else if (program == "jstat" || words.empty() || words.front().starts_with('-')) {
            run_jstat(words, program == "jstat" ? jstat::CalledAs::jstat : jstat::CalledAs::pdstat);
        } else if (words.front() == "ps") {
            ps::run(std::span{words}.subspan(1), ps::Listing::all);
        } else if (words.front() == "run") {
            run_program(std::span{words}.subspan(1));
        } else {
            run_subcommand(typed);
        }
    } catch (const RemoteTarget& refusal) {
        std::vector<std::string_view> own_words{program == "jps" ? "ps" : ""};
        own_words.insert(own_words.end(), words.begin(), words.end());
        throw perfdata::Error{refusal.code(), refusal.advice(own_words)};
    }
}

int exit_status_of(std::span<char*> command_line) {
    try {
        dispatch(command_line);
        return EXIT_SUCCESS;
    } catch (const OutputClosed&) {
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        report(error.what());
        return EXIT_FAILURE;
    }
}

}  // namespace
}  // namespace pdstat

int main(int argc, char** argv) {
    const int status = pdstat::exit_status_of({argv, static_cast<std::size_t>(argc)});
#ifdef PDSTAT_SANITIZED
    return status;  // leaks are looked for on a normal exit
#else
    // No output is buffered. Static objects are left alone, since a thread that was stuck in a target may yet
    // wake and use them, and destroying them would bring in code that the command has not needed.
    std::_Exit(status);
#endif
}
