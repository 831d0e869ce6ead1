#include "perfdata/finder/location.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "perfdata/format/layout.hpp"

namespace perfdata::finder {

std::string_view region_file(std::string_view path) {
    const std::size_t name = path.rfind('/');
    const std::string_view tail = path.substr(path.substr(0, name).rfind('/') + 1);
    return name != std::string_view::npos && tail.starts_with(format::directory_prefix) ? tail : "";
}

std::chrono::nanoseconds last_written(const struct stat& file) noexcept {
    using namespace std::chrono;
    constexpr milliseconds file_clock_step{10};
    // A file's owner can set any time, and the result must not overflow.
    const seconds whole = std::clamp<seconds>(seconds{file.st_mtim.tv_sec}, seconds{0}, years{250});
    return whole + nanoseconds{file.st_mtim.tv_nsec} + file_clock_step;
}

std::optional<Access> Access::open(const os::Pinned& pinned, std::string path) {
    os::Descriptor file = pinned.open();
    if (!file) {
        return std::nullopt;
    }
    return Access{.location = {.path = std::move(path),
                               .device = pinned.status.st_dev,
                               .inode = pinned.status.st_ino,
                               .memory = std::nullopt},
                  .file = std::move(file),
                  .bytes = static_cast<std::uint64_t>(pinned.status.st_size)};
}

void Access::select(const Extent& memory) noexcept {
    location.memory = memory;
    bytes = memory.bytes;
}

bool Access::reopen() noexcept {
    const auto pinned = file ? std::nullopt : os::pin(location.path.c_str());
    if (pinned && pinned->status.st_dev == location.device && pinned->status.st_ino == location.inode) {
        file = pinned->open();
        bytes = location.memory ? bytes : static_cast<std::uint64_t>(pinned->status.st_size);
    }
    return static_cast<bool>(file);
}

}  // namespace perfdata::finder
