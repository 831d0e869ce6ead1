// The file that holds the runtime in a .NET process: libcoreclr.so, or else the program itself.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string_view>

#include "perfdata/finder/memory.hpp"

namespace pdstat::dotnet {

/// Where its first byte is mapped. Nothing for a process that shows no sign of .NET. Reads only `/proc`, and
/// none of the process's memory.
[[nodiscard]] std::optional<std::uint64_t> find_runtime_module(pid_t pid);

struct Version {
    int major = 0, minor = 0, patch = 0;

    auto operator<=>(const Version&) const = default;
};

/// From a file version such as `8.0.1525.16413`, whose third part is the patch and a year.
[[nodiscard]] std::optional<Version> parse_file_version(std::string_view text);

/// The version that the build has stamped into the module's data.
[[nodiscard]] std::optional<Version> read_version(const perfdata::finder::Memory& memory,
                                                  std::uint64_t module);

}  // namespace pdstat::dotnet
