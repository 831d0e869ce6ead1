// jstat's names for a target.
#pragma once

#include <sys/types.h>
#include <perfdata/error.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace pdstat {

/// The help text of a command's TARGET.
inline constexpr const char* target_help =
    "A pid, a file: URI, a path, or a unique part of a process's name or service name";

/// A pid or a path.
using Vmid = std::variant<pid_t, std::string>;

/// Whether the word is a machine for ssh, such as `web1` or `me@10.0.0.7`, and is safe to pass to a shell.
[[nodiscard]] bool is_host_name(std::string_view word);

/// The refusal of a word that names another machine, as `4242@web1` does.
class RemoteTarget : public perfdata::Error {
public:
    /// `local` is what the word would be on that machine, if anything. `host` may have a port or a path.
    RemoteTarget(std::string_view word, std::string_view local, std::string_view host);

    /// The message, with the ssh command that does what pdstat's `words` asked for.
    [[nodiscard]] std::string advice(std::span<const std::string_view> words) const;

private:
    std::string word_, local_, host_;
};

/// Nothing if the word is no VMID. Throws Error for one that is remote, zero, or a malformed `file:` URI.
[[nodiscard]] std::optional<Vmid> parse_vmid(std::string_view word);

}  // namespace pdstat
