#include "jstat_like/counters/jstat/arguments.hpp"

#include <fmt/format.h>
#include <strings.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace pdstat::jstat {
namespace {

using Words = std::span<const std::string_view>;

[[noreturn]] void refuse(std::string_view problem, std::string_view word = "") {
    throw perfdata::Error{perfdata::Errc::invalid_argument,
                          fmt::format("{}{}; see `pdstat --help`", problem, word)};
}

/// Takes out the words that may stand anywhere.
std::vector<std::string_view> take_free_words(Words words, Arguments& arguments) {
    constexpr std::string_view show_unsupported = "-J-Djstat.showUnsupported=";
    constexpr std::string_view home = "-J-Duser.home=";
    std::vector<std::string_view> rest;
    for (const std::string_view word : words) {
        if (word.starts_with(show_unsupported)) {
            arguments.show_unsupported =
                ::strcasecmp(std::string{word.substr(show_unsupported.size())}.c_str(), "true") == 0;
        } else if (word.starts_with(home)) {
            arguments.home = word.substr(home.size());
        } else if (word == "--json" || word == "--csv") {
            const Format format = word == "--json" ? Format::json : Format::csv;
            if (arguments.format != Format::text && arguments.format != format) {
                refuse("--json and --csv exclude each other");
            }
            arguments.format = format;
        } else if (!word.starts_with("-J")) {
            rest.push_back(word);
        }
    }
    return rest;
}

std::string_view take(Words& words, std::string_view problem_if_none) {
    if (words.empty()) {
        refuse(problem_if_none);
    }
    return std::exchange(words, words.subspan(1)).front();
}

/// False if `flag` is none of those that take no value.
bool set_switch(std::string_view flag, Arguments& arguments) {
    if (flag == "-a" || flag == "-d") {
        arguments.descending = flag == "-d";
    } else if (flag == "-t") {
        arguments.timestamp = true;
    } else if (flag == "-v") {
        arguments.verbose = true;
    } else if (flag == "-c" || flag == "-constants") {
        arguments.constants = true;
    } else if (flag == "-s" || flag == "-strings") {
        arguments.strings = true;
    } else {
        return false;
    }
    return true;
}

/// False if `flag` is none of those that take a value.
bool set_value(std::string_view flag, Words& words, Arguments& arguments) {
    if (flag.starts_with("-h")) {
        const std::string_view rows =
            flag == "-h" ? take(words, "-h requires an integer argument") : flag.substr(2);
        arguments.header_every = parse_java_integer(rows).value_or(-1);
        if (arguments.header_every < 0) {
            refuse("illegal -h argument: ", rows);
        }
    } else if (flag.starts_with("-name=")) {
        // jstat skips one character too many, and scripts have come to supply it.
        arguments.pattern = flag.substr(std::min(flag.size(), sizeof "-name="));
    } else if (flag.starts_with("-name")) {
        arguments.pattern = take(words, "option argument expected");
    } else {
        return false;
    }
    return true;
}

void take_flags(Words& words, Arguments& arguments) {
    arguments.mode = Mode::raw;
    for (bool first = true; !words.empty() && words.front().starts_with('-') && words.front() != "-" &&
                            !parse_java_integer(words.front());
         first = false) {
        const std::string_view flag = take(words, "");
        if (set_switch(flag, arguments) || set_value(flag, words, arguments)) {
            continue;
        }
        if (!first) {
            refuse("illegal argument: ", flag);
        }
        arguments.mode = flag == "-snap" ? Mode::snap : Mode::table;
        arguments.option = flag.substr(1);
    }
    if (arguments.mode == Mode::raw && !arguments.pattern) {
        refuse("-<option> required");
    }
}

void take_operands(Words words, Arguments& arguments) {
    const bool repeats = arguments.mode == Mode::table || arguments.mode == Mode::raw;
    if (words.empty() || words.size() > (repeats ? 3 : 1) || std::ranges::contains(words, "")) {
        refuse("invalid argument count: expected VMID", repeats ? " [INTERVAL [COUNT]]" : "");
    }
    arguments.vmid = words[0];
    arguments.schedule = parse_schedule(words.size() > 1 ? words[1] : "", words.size() > 2 ? words[2] : "");
}

}  // namespace

Arguments parse_arguments(Words words) {
    Arguments arguments;
    const std::vector<std::string_view> kept = take_free_words(words, arguments);
    Words rest = kept;
    const std::string_view first = rest.empty() ? "-h" : rest.front();
    if (first == "-?" || first == "-h" || first == "-help" || first == "--help") {
        arguments.mode = Mode::help;
    } else if (first == "--version") {
        arguments.mode = Mode::version;
    } else if (first == "-options") {
        arguments.mode = Mode::options;
    } else if (first == "-list") {
        arguments.mode = Mode::list;
        constexpr std::string_view own_jvm = "0";
        take_operands(rest.size() == 1 ? Words{&own_jvm, 1} : rest.subspan(1), arguments);
    } else {
        take_flags(rest, arguments);
        take_operands(rest, arguments);
    }
    if (arguments.format != Format::text &&
        (arguments.mode == Mode::options || arguments.mode == Mode::list)) {
        refuse("--json and --csv are for tables, -snap and -name");
    }
    return arguments;
}

}  // namespace pdstat::jstat
