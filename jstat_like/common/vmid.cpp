#include "jstat_like/common/vmid.hpp"

#include <fmt/format.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <cctype>

#include "jstat_like/common/schedule.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

using perfdata::os::take_prefix;

[[noreturn]] void refuse(std::string_view word, std::string_view reason) {
    throw perfdata::Error{perfdata::Errc::invalid_argument, fmt::format("{}: {}", word, reason)};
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

/// Whether a shell leaves the word as it is.
bool is_plain_word(std::string_view word) {
    return !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view{"._-@:/%=+,"}.contains(static_cast<char>(letter));
    });
}

std::string quoted_for_shell(std::string_view text) {
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' ? std::string{R"('\'')"} : std::string{letter};
    }
    return quoted + "'";
}

}  // namespace

bool is_host_name(std::string_view word) {
    return is_plain_word(word) && !word.starts_with('-') && !word.contains("@-");
}

RemoteTarget::RemoteTarget(std::string_view word, std::string_view local, std::string_view host)
    : Error{perfdata::Errc::invalid_argument,
            fmt::format("{}: remote (RMI) targets are not supported", word)},
      word_{word},
      local_{local} {
    take_prefix(host, "rmi:");
    take_prefix(host, "//");
    host = take_prefix(host, "[") ? host.substr(0, host.find(']')) : host.substr(0, host.find_first_of(":/"));
    host_ = is_host_name(host) ? host : "HOST";
}

std::string RemoteTarget::advice(std::span<const std::string_view> words) const {
    std::string command = "pdstat";
    bool is_plain = true;
    for (std::string_view word : words) {
        word = word == word_ ? local_ : word;
        if (!word.empty()) {
            is_plain = is_plain && is_plain_word(word);
            command.append(" ").append(is_plain_word(word) ? std::string{word} : quoted_for_shell(word));
        }
    }
    return fmt::format("{}; run `ssh {} {}`, or `pdstat serve` there", what(), host_,
                       is_plain ? command : quoted_for_shell(command));
}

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
        throw RemoteTarget{word, pid ? std::to_string(*pid) : "PID", rest};
    }
    if (pid == 0) {
        refuse(word, "VMID 0 means jstat's own JVM, and pdstat is none; give a pid from `pdstat ps`");
    }
    return pid && *pid > 0 ? std::optional<Vmid>{*pid} : std::nullopt;
}

}  // namespace pdstat
