#include "perfdata/os/safe_open.hpp"

#include <fcntl.h>
#include <fmt/compile.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "perfdata/os/system_calls.hpp"
#include "perfdata/os/text.hpp"

namespace perfdata::os {
namespace {

std::optional<Pinned> with_status(Descriptor handle) noexcept {
    Pinned pinned{.handle = std::move(handle), .status = {}};
    if (!pinned.handle || ::fstat(pinned.handle.get(), &pinned.status) != 0) {
        return std::nullopt;
    }
    return pinned;
}

/// For kernels before 5.6, and sandboxes that forbid openat2: follows no link at all.
Descriptor walk(Descriptor at, std::string_view path) {
    while (at && !path.empty()) {
        const std::string name{take_until(path, '/')};
        at = name.empty() ? std::move(at) : open_at(at.get(), name.c_str(), O_PATH | O_NOFOLLOW);
    }
    return at;
}

}  // namespace

Descriptor Pinned::open() const noexcept {
    if (!S_ISREG(status.st_mode)) {
        errno = EINVAL;
        return {};
    }
    std::array<char, 40> path{};
    fmt::format_to(path.data(), FMT_COMPILE("/proc/self/fd/{}"), handle.get());
    // Without O_NONBLOCK, the file's owner could hold us up with a lease.
    return open_at(AT_FDCWD, path.data(), O_RDONLY | O_NONBLOCK);
}

std::optional<Pinned> pin(const char* path, int flags) noexcept {
    return with_status(open_at(AT_FDCWD, path, O_PATH | flags));
}

std::optional<Pinned> pin_below(const char* root, const std::string& path) {
    Descriptor top = open_at(AT_FDCWD, root, O_PATH | O_DIRECTORY);
    if (!top) {
        return std::nullopt;
    }
    OpenHow how{.flags = O_PATH | O_NOFOLLOW | O_CLOEXEC, .mode = 0, .resolve = resolve_in_root};
    Descriptor file{static_cast<int>(::syscall(openat2_call, top.get(), path.c_str(), &how, sizeof how))};
    if (!file && (errno == ENOSYS || errno == EPERM)) {
        file = walk(std::move(top), path);
    }
    return with_status(std::move(file));
}

}  // namespace perfdata::os
