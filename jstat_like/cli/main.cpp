#include <cstdlib>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include "jstat_like/cli/subcommands.hpp"
#include "jstat_like/cli/usage.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/counters/jstat/jstat.hpp"
#include "jstat_like/run/run.hpp"
#include "jstat_like/views/ps/ps.hpp"

namespace pdstat {
namespace {

void run_jstat(std::span<const std::string_view> words) {
    const jstat::Arguments arguments = jstat::parse_arguments(words);
    if (arguments.mode == jstat::Mode::help) {
        print(usage);
    } else if (arguments.mode == jstat::Mode::version) {
        print("pdstat " PERFDATA_VERSION "\n");
    } else {
        jstat::run(arguments);
    }
}

/// jstat and jps have grammars of their own, which CLI11 cannot express, and it would rewrite the
/// arguments that `run` passes on.
void dispatch(int argc, const char* const* argv) {
    const std::string_view path = argc > 0 ? argv[0] : "";
    const std::string_view program = path.substr(path.rfind('/') + 1);
    const std::vector<std::string_view> words(argv + (argc > 0 ? 1 : 0), argv + argc);
    if (program == "jps") {
        run_ps(words);
    } else if (program == "jstat" || words.empty() || words.front().starts_with('-')) {
        run_jstat(words);
    } else if (words.front() == "ps") {
        run_ps(std::span{words}.subspan(1));
    } else if (words.front() == "run") {
        run_program(std::span{words}.subspan(1));
    } else {
        run_subcommand(argc, argv);
    }
}

}  // namespace
}  // namespace pdstat

int main(int argc, char** argv) {
    try {
        pdstat::dispatch(argc, argv);
        return EXIT_SUCCESS;
    } catch (const pdstat::OutputClosed&) {
        return EXIT_SUCCESS;
    } catch (const std::exception& error) {
        pdstat::report(error.what());
        return EXIT_FAILURE;
    }
}
