#include "jstat_like/common/process_name.hpp"

#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

/// jps overlooks a separator that is the first character.
bool is_found(std::size_t position) { return position != std::string_view::npos && position != 0; }

}  // namespace

std::string_view long_name(const perfdata::Snapshot& snapshot) {
    const std::string_view command = snapshot.text(perfdata::names::command).value_or(unknown_text);
    const std::size_t space = command.find(' ');
    return is_found(space) ? command.substr(0, space) : command;
}

std::string_view short_name(const perfdata::Snapshot& snapshot) {
    std::string_view name = long_name(snapshot);
    if (const std::size_t slash = name.find_last_of("/\\"); is_found(slash)) {
        name.remove_prefix(slash + 1);
    }
    const std::size_t dot = name.rfind('.');
    return is_found(dot) && name.substr(dot + 1) != "jar" ? name.substr(dot + 1) : name;
}

std::string_view arguments_of(std::string_view command) {
    const std::size_t space = command.find(' ');
    return is_found(space) ? command.substr(space + 1) : "";
}

}  // namespace pdstat
