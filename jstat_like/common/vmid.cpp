#include "jstat_like/common/vmid.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include "jstat_like/common/schedule.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

[[noreturn]] void refuse(std::string_view word, std::string_view reason) {
    throw perfdata::Error{perfdata::Errc::invalid_argument, fmt::format("{}: {}", word, reason)};
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// `rest` follows `file:` in `word`.
std::string decode_path(std::string_view word, std::string_view rest) {
    take_prefix(rest, "//");
    if (!rest.starts_with('/')) {
        refuse(word, "a file: URI needs an absolute path and no host, as in file:/tmp/saved.hsperfdata");
    }
    std::string path;
    for (std::size_t at = 0; at < rest.size(); ++at) {
        if (rest[at] != '%') {
            path += rest[at];
            continue;
        }
        const auto byte = perfdata::os::parse_integer<unsigned char>(rest.substr(at + 1, 2), 16).value_or(0);
        if (byte == 0 || at + 2 >= rest.size()) {
            refuse(word, "a bad escape in a file: URI; write a percent sign as %25");
        }
        path += static_cast<char>(byte);
        at += 2;
    }
    return path;
}

}  // namespace

std::optional<Vmid> parse_vmid(std::string_view word) {
    std::string_view rest = word.substr(0, word.find_first_of("?#"));
    if (take_prefix(rest, "file:")) {
        return decode_path(word, rest);
    }
    const bool is_rmi = take_prefix(rest, "rmi:");
    const bool is_local = take_prefix(rest, "local:");
    take_prefix(rest, "//");
    const auto pid = parse_java_integer(perfdata::os::take_until(rest, '@'));
    if (is_rmi || (pid && !is_local && !rest.empty())) {
        refuse(word,
               "remote (RMI) targets are not supported; run pdstat on that host with the plain pid, over "
               "ssh or as `pdstat serve`");
    }
    if (pid == 0) {
        refuse(word, "VMID 0 means jstat's own JVM, and pdstat is none; give a pid from `pdstat ps`");
    }
    return pid && *pid > 0 ? std::optional<Vmid>{*pid} : std::nullopt;
}

}  // namespace pdstat
