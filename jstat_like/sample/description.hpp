// Which process a sample is of, and what it is called.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pdstat {

/// The bytes that are kept of a name that a process chose.
inline constexpr std::size_t longest_name = 128;

/// One program in one process. Totals continue from sample to sample only while the key stays the same.
struct ProcessKey {
    std::string host{};                     ///< Empty for a live process on this machine.
    pid_t pid = 0;                          ///< Zero for a region file.
    std::chrono::nanoseconds start_time{};  ///< Since boot.
    std::uint32_t program = 0;              ///< Changes when the process runs another program.

    auto operator<=>(const ProcessKey&) const = default;
};

/// Which conventions name a process's metrics, and whose flags tune it.
enum class Platform : std::uint8_t { jvm, dotnet, other };

/// Text that the process chose, so it may hold any byte but NUL. It never holds arguments or options, and
/// what is unknown is empty.
struct Description {
    /// The main class with its package, or the file name of the jar or program.
    std::string name{};
    /// The name without a class's package.
    std::string short_name{};
    /// What people call the process. It is `name` where nothing better is known.
    std::string service_name{};
    std::string user{};
    Platform platform = Platform::other;
    /// For people, such as `Java 21`.
    std::string runtime{};
    /// What the runtime calls itself.
    std::string product{}, vendor{}, version{};
    std::string collector{};
    std::string container_id{}, pod_uid{};

    bool operator==(const Description&) const = default;
};

/// What jps prints after a pid.
struct JpsLine {
    std::string short_name, long_name, arguments, options, flags;
};

/// How a live process was started. It may hold secrets, so it is never recorded or exported.
struct Launch {
    /// The main class, or the path of the jar or program.
    std::optional<std::string> main{};
    std::optional<std::string> arguments{}, options{}, flags{};
    /// Whether the runtime kept only the start of its options.
    bool options_are_cut = false;
    std::vector<std::string> command_line{};
    /// Nothing for a process that jps would not list.
    std::optional<JpsLine> jps{};
};

}  // namespace pdstat
