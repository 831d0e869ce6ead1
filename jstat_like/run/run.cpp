#include "jstat_like/run/run.hpp"

#include <fmt/format.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "jstat_like/common/output.hpp"
#include "jstat_like/run/preload_directories.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/self.hpp"

namespace pdstat {
namespace {

namespace fs = std::filesystem;
using perfdata::Errc;
using perfdata::Error;

constexpr std::string_view usage = R"(Usage: pdstat run [--] PROGRAM [ARGUMENT...]

Becomes PROGRAM, under the same pid. If it or a child is Node.js, or uses the Boehm collector (libgc), its GC
counters are published.

Environment:
  PERFDATA_PERIOD_MS  Publish every 1 to 65535 ms (default 100); 0 starts no thread, and publishes after
                      each collection
  PERFDATA_LOG        info or warning: print diagnostics on stderr

Example:
  pdstat run -- guile script.scm &
  pdstat -gcutil $! 1s
)";

/// Looks beside this program, so that an installation can be moved.
fs::path find_preload(const char* file, const char* built_directory) {
    const fs::path own_directory = fs::read_symlink(perfdata::proc::own_executable).parent_path();
    const auto candidate = [&](const char* directory) {
        return (own_directory / directory / file).lexically_normal();
    };
    for (const char* directory : {INSTALLED_PRELOAD_DIRECTORY, built_directory, "."}) {
        if (fs::path path = candidate(directory); ::access(path.c_str(), R_OK) == 0) {
            return path;
        }
    }
    throw Error{
        Errc::system,
        fmt::format("cannot find {}; install perfdata whole, or put that folder's libraries beside pdstat",
                    candidate(INSTALLED_PRELOAD_DIRECTORY).native())};
}

// NOLINTBEGIN(concurrency-mt-unsafe): this process has one thread
void add_preload(const std::string& library) {
    if (library.find_first_of(" :") != std::string::npos) {
        throw Error{Errc::invalid_argument,
                    fmt::format("cannot preload {}: the loader allows no space or colon in the path; move it",
                                library)};
    }
    const char* present = std::getenv("LD_PRELOAD");
    const std::string list =
        present != nullptr && *present != '\0' ? fmt::format("{}:{}", present, library) : library;
    ::setenv("LD_PRELOAD", list.c_str(), 1);
}

/// AddressSanitizer refuses to start after another preloaded library. The preload's default options allow it,
/// but a program's own defaults would override those.
void allow_preload_before_sanitizer() {
    const char* present = std::getenv("ASAN_OPTIONS");
    ::setenv("ASAN_OPTIONS",
             fmt::format("verify_asan_link_order=0:{}", present != nullptr ? present : "").c_str(), 1);
}

/// The preload must stay silent, so it could only ignore a bad setting.
void check_period() {
    const char* setting = std::getenv("PERFDATA_PERIOD_MS");
    if (setting != nullptr && *setting != '\0' && !perfdata::os::parse_integer<std::uint16_t>(setting)) {
        throw Error{Errc::invalid_argument,
                    fmt::format("PERFDATA_PERIOD_MS is {}; set it to 0 to 65535", setting)};
    }
}
// NOLINTEND(concurrency-mt-unsafe)

[[noreturn]] void execute(std::vector<std::string> command) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);
    ::execvp(words.front(), words.data());
    const std::string cause = perfdata::os::describe_error(errno);
    throw Error{Errc::system,
                fmt::format("cannot run {}: {}; check its name and PATH", command.front(), cause)};
}

}  // namespace

void run_program(std::span<const std::string_view> words) {
    const std::string_view first = words.empty() ? "" : words.front();
    if (first == "-h" || first == "--help") {
        print(usage);
        return;
    }
    const auto command = words.subspan(first == "--" ? 1 : 0);
    if (command.empty() || (first != "--" && first.starts_with('-'))) {
        throw Error{Errc::invalid_argument,
                    "run needs a program, and takes no option; see `pdstat run --help`"};
    }
    check_period();
    add_preload(find_preload("libperfdata-libgc.so", "../collectors/libgc"));
    add_preload(find_preload("libperfdata-node.so", "../collectors/node"));
    allow_preload_before_sanitizer();
    execute({command.begin(), command.end()});
}

}  // namespace pdstat
