#include "jstat_like/runtimes/launch_names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "perfdata/os/safe_open.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;
using namespace std::string_view_literals;

/// What jps prints in place of a missing counter.
constexpr std::string_view jps_unknown = "Unknown";

/// jps overlooks a separator that is the first character.
bool jps_finds(std::size_t position) { return position != std::string_view::npos && position != 0; }

std::string_view jps_short_name(std::string_view name) {
    if (const std::size_t slash = name.find_last_of("/\\"); jps_finds(slash)) {
        name.remove_prefix(slash + 1);
    }
    const std::size_t dot = name.rfind('.');
    return jps_finds(dot) && name.substr(dot + 1) != "jar" ? name.substr(dot + 1) : name;
}

std::optional<std::string> owned_text(const Counters& counters, std::string_view name) {
    const auto text = counters.snapshot().text(name);
    return text ? std::optional<std::string>{*text} : std::nullopt;
}

std::string link_target(pid_t pid, std::string_view link) {
    std::error_code ignored;
    return std::filesystem::read_symlink(perfdata::proc::Path{pid, link}.c_str(), ignored);
}

}  // namespace

std::string_view file_name_of(std::string_view path) {
    path = path.substr(0, path.find_last_not_of('/') + 1);
    return path.substr(path.rfind('/') + 1);
}

void read_launch_counters(const Counters& counters, Launch& launch) {
    launch.options = owned_text(counters, names::vm_arguments);
    launch.flags = owned_text(counters, names::vm_flags);
    launch.options_are_cut = launch.options && launch.options->size() >= longest_text_counter;

    const auto command = counters.snapshot().text(names::command);
    const std::string_view shown = command.value_or(jps_unknown);
    const std::size_t space = shown.find(' ');
    const std::string_view first_word = jps_finds(space) ? shown.substr(0, space) : shown;
    launch.jps = {.short_name = std::string{jps_short_name(first_word)},
                  .long_name = std::string{first_word},
                  .arguments = std::string{shown == jps_unknown
                                               ? shown
                                               : shown.substr(std::min(first_word.size() + 1, shown.size()))},
                  .options = launch.options.value_or(std::string{jps_unknown}),
                  .flags = launch.flags.value_or(std::string{jps_unknown})};
    if (command && !command->empty()) {
        split_command(counters, shown.substr(0, space), launch);
    }
}

void split_command(const Counters& counters, std::string_view main, Launch& launch) {
    std::string_view command = counters.text(names::command);
    // Where the counter holds only the start of the arguments, the command line has them all.
    const std::string line =
        command.size() == longest_text_counter ? fmt::to_string(fmt::join(launch.command_line, " ")) : "";
    if (const std::size_t at = line.find(command); !line.empty() && at != std::string::npos) {
        command = std::string_view{line}.substr(at);
    }
    launch.main = main;
    launch.arguments = command.substr(std::min(main.size() + 1, command.size()));
}

std::string executable_path(pid_t pid) {
    const std::string path = link_target(pid, "exe");
    return path.ends_with(" (deleted)") ? path.substr(0, path.rfind(' ')) : path;
}

std::string program_path(pid_t pid, std::span<const std::string> command_line) {
    const std::string_view first = command_line.empty() ? ""sv : command_line.front();
    const std::size_t title_at = first.find_first_of(" \t\n:=");
    // A word that leads to the executable is no title, even if it holds a space.
    if (title_at == std::string_view::npos || executable_path(pid) == absolute_path(pid, first)) {
        return std::string{first};
    }
    return std::string{first.substr(0, title_at)};
}

std::string absolute_path(pid_t pid, std::string_view path) {
    return (std::filesystem::path{path.starts_with('/') ? "" : link_target(pid, "cwd")} / path)
        .lexically_normal();
}

std::string script_name(pid_t pid, std::span<const std::string> arguments) {
    // The value of these options is not the script, although it may be a file.
    constexpr std::array take_a_value{"-l"sv,       "-L"sv,          "-r"sv,         "-I"sv,
                                      "-C"sv,       "-cp"sv,         "-x"sv,         "--require"sv,
                                      "--import"sv, "--loader"sv,    "--env-file"sv, "--main"sv,
                                      "--conf"sv,   "--classpath"sv, "--config"sv};
    // After one of these there is no script.
    constexpr std::array give_code{"-c"sv, "-m"sv, "-p"sv, "--eval"sv, "-"sv};
    bool is_value = false;
    bool may_be_value = false;
    for (const std::string& word : arguments) {
        if (std::exchange(is_value, false)) {
            continue;
        }
        if (std::ranges::contains(give_code, word)) {
            break;
        }
        if (word.starts_with('-')) {
            is_value = std::ranges::contains(take_a_value, word);
            may_be_value = true;
            continue;
        }
        const auto file =
            perfdata::os::pin_below(perfdata::proc::Path{pid, "root"}.c_str(), absolute_path(pid, word));
        if (file && (S_ISREG(file->status.st_mode) || S_ISLNK(file->status.st_mode))) {
            return std::string{file_name_of(word)};
        }
        if (!std::exchange(may_be_value, false)) {
            break;
        }
    }
    return "";
}

std::string interpreted_script(pid_t pid, std::string_view program,
                               std::span<const std::string> command_line) {
    constexpr std::array interpreters{"guile"sv, "node"sv, "nodejs"sv, "python"sv, "ruby"sv,
                                      "perl"sv,  "lua"sv,  "mono"sv,   "ecl"sv,    "neko"sv,
                                      "asy"sv,   "gosh"sv, "php"sv};
    const std::string_view without_version = program.substr(0, program.find_first_of("-_.0123456789"));
    const bool is_known = !command_line.empty() && std::ranges::contains(interpreters, without_version);
    return is_known ? script_name(pid, command_line.subspan(1)) : "";
}

}  // namespace pdstat
