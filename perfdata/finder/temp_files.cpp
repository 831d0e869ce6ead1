#include "perfdata/finder/temp_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::finder {
namespace {

bool is_private_to(const struct stat& status, uid_t user) {
    return status.st_uid == user && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

std::optional<Access> open_if_owned(const std::string& directory, pid_t pid) {
    const auto user = proc::read_user(pid);
    const auto process = proc::read_stat(pid);
    const auto folder = os::pin(directory.c_str(), O_DIRECTORY | O_NOFOLLOW);
    // In another pid namespace, the process would have named its file differently.
    if (!user || !process || !folder || !is_private_to(folder->status, *user) || proc::read_inner_pid(pid)) {
        return std::nullopt;
    }
    const std::string name = std::to_string(pid);
    const auto file = os::pin_below(directory.c_str(), name);
    if (!file || !is_private_to(file->status, *user) || file->status.st_nlink != 1 ||
        last_written(file->status) < proc::since_1970(process->start_time)) {
        return std::nullopt;
    }
    return Access::open(*file, directory + '/' + name);
}

}  // namespace

std::optional<Access> TempFiles::open(pid_t pid) {
    std::call_once(listed_, [this] { list(); });
    for (auto [candidate, end] = directories_.equal_range(pid); candidate != end; ++candidate) {
        if (auto access = open_if_owned(candidate->second, pid)) {
            return access;
        }
    }
    return std::nullopt;
}

std::optional<std::string> TempFiles::readable_path(pid_t pid) {
    std::call_once(listed_, [this] { list(); });
    for (auto [candidate, end] = directories_.equal_range(pid); candidate != end; ++candidate) {
        if (std::string path = candidate->second + '/' + std::to_string(pid);
            ::access(path.c_str(), R_OK) == 0) {
            return path;
        }
    }
    return std::nullopt;
}

void TempFiles::list() {
    const os::Descriptor top = os::open_at(AT_FDCWD, temp_.c_str(), O_RDONLY | O_DIRECTORY);
    os::DirectoryNames folders{top.get()};
    while (const char* folder = folders.next()) {
        if (!std::string_view{folder}.starts_with(format::directory_prefix)) {
            continue;
        }
        const os::Descriptor directory = os::open_at(top.get(), folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
        os::DirectoryNames files{directory.get()};
        while (const char* file = files.next()) {
            if (const auto pid = os::parse_integer<pid_t>(file)) {
                directories_.emplace(*pid, temp_ + '/' + folder);
            }
        }
    }
}

}  // namespace perfdata::finder
