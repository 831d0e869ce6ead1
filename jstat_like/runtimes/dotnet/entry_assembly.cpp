#include "jstat_like/runtimes/dotnet/entry_assembly.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

#include "jstat_like/runtimes/launch_names.hpp"

namespace pdstat::dotnet {
namespace {

bool is_assembly(std::string_view path) {
    return boost::iends_with(path, ".dll") || boost::iends_with(path, ".exe");
}

/// Its place in `dotnet [exec] [--OPTION VALUE]... ASSEMBLY`. Zero for a command of the SDK, such as `build`.
std::size_t place_of_assembly(std::span<const std::string> words) {
    std::size_t place = words.size() > 1 && words[1] == "exec" ? 2 : 1;
    while (place < words.size() && words[place].starts_with("--")) {
        place += 2;
    }
    return place < words.size() && is_assembly(words[place]) ? place : 0;
}

}  // namespace

void name_by_entry_assembly(std::string_view program, std::span<const std::string> command_line,
                            Description& description, Launch& launch) {
    const std::size_t place = file_name_of(program) == "dotnet" ? place_of_assembly(command_line) : 0;
    const std::string_view path = place > 0 ? command_line[place] : program;
    const std::string_view name = file_name_of(path);
    description.name = description.short_name = name;
    if (place > 0) {
        description.service_name = name.substr(0, name.rfind('.'));
        launch.options = fmt::format("{}", fmt::join(command_line.subspan(1, place - 1), " "));
    }
    launch.main = path;
    launch.arguments =
        fmt::format("{}", fmt::join(command_line.subspan(std::min(place + 1, command_line.size())), " "));
}

}  // namespace pdstat::dotnet
