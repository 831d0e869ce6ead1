#include "perfdata/writer/file_home.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <thread>
#include <vector>

#include "perfdata/os/file.hpp"
#include "perfdata/os/text.hpp"

namespace perfdata::detail {
namespace {

using namespace std::chrono_literals;

std::string user_name(uid_t user) {
    std::vector<char> buffer(std::size_t{16} << 10);
    passwd entry{};
    passwd* found = nullptr;
    ::getpwuid_r(user, &entry, buffer.data(), buffer.size(), &found);
    return found != nullptr ? found->pw_name : fmt::format("uid{}", user);
}

/// Opens the directory only if nobody else can change what is in it.
os::Descriptor open_safe_directory(const FileLocation& location) {
    const char* path = location.directory.c_str();
    if (::mkdir(path, 0755) != 0 && errno != EEXIST) {
        throw failure_to("create its directory");
    }
    os::Descriptor directory = os::open_at(AT_FDCWD, path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    struct stat status{};
    if ((directory ? ::fstat(directory.get(), &status) : ::lstat(path, &status)) != 0) {
        throw failure_to("open its directory");
    }
    if (!S_ISDIR(status.st_mode)) {
        throw std::runtime_error{"its directory is a symbolic link or a file"};
    }
    if (status.st_uid != location.user) {
        throw std::runtime_error{fmt::format("its directory belongs to uid {}", status.st_uid)};
    }
    if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
        throw std::runtime_error{"its directory is writable by others"};
    }
    if (!directory) {
        throw failure_to("open its directory");
    }
    return directory;
}

/// False if another process keeps the lock. A JVM that is cleaning holds each file's for a moment, so
/// our own name is worth a few `attempts`.
bool lock(int file, int attempts) {
    // A file system without locks fails in another way, and then nobody holds one.
    while (::flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (--attempts == 0) {
            return false;
        }
        std::this_thread::sleep_for(1ms);
    }
    return true;
}

constexpr int attempts_for_own_name = 10;

/// Removes a name, unless it is a file that a live writer has locked or that we cannot check.
bool remove_unless_locked(int directory, const char* name, int attempts) {
    struct stat status{};
    if (::fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return true;
    }
    os::Descriptor file;
    if (S_ISREG(status.st_mode)) {
        file = os::open_at(directory, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (file ? !lock(file.get(), attempts) : errno != ENOENT) {
            return false;
        }
    }
    ::unlinkat(directory, name, 0);
    return true;
}

class FileHome final : public Home {
public:
    FileHome(int fd, std::size_t size, std::string path) : Home{fd, size}, path_{std::move(path)} {}

    bool check() noexcept override {
        struct stat file{};
        // The touch also keeps away cleaners that go by age.
        return ::lstat(path_.c_str(), &file) == 0 && is_unchanged(file) &&
               ::utimensat(AT_FDCWD, path_.c_str(), nullptr, AT_SYMLINK_NOFOLLOW) == 0;
    }

    void withdraw() noexcept override {
        struct stat file{};
        if (::lstat(path_.c_str(), &file) == 0 && is_ours(file)) {
            ::unlink(path_.c_str());
        }
    }

    [[nodiscard]] Placement placement() const noexcept override { return Placement::file; }

private:
    std::string path_;
};

}  // namespace

FileLocation::FileLocation(uid_t effective_user)
    : user{effective_user},
      directory{fmt::format("{}/{}{}", format::temp_directory, format::directory_prefix, user_name(user))},
      name{std::to_string(::getpid())},
      path{directory + '/' + name} {}

std::unique_ptr<Home> create_file_home(const FileLocation& location, std::size_t size) {
    constexpr const char* locked = "it is locked by another pid namespace, or another region of this process";
    const os::Descriptor directory = open_safe_directory(location);
    const char* name = location.name.c_str();
    if (!remove_unless_locked(directory.get(), name, attempts_for_own_name)) {
        throw std::runtime_error{locked};
    }
    const os::Descriptor file = os::open_at(directory.get(), name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (!file) {
        throw failure_to("create it");
    }
    try {
        if (!lock(file.get(), attempts_for_own_name)) {
            throw std::runtime_error{locked};
        }
        // The mapping keeps the lock once the descriptor is closed.
        return std::make_unique<FileHome>(file.get(), size, location.path);
    } catch (...) {
        // If the name is no longer our file's, it may be another writer's.
        struct stat status{};
        if (::fstat(file.get(), &status) == 0 && status.st_nlink > 0) {
            ::unlinkat(directory.get(), name, 0);
        }
        throw;
    }
}

void remove_stale_files(const FileLocation& location) {
    const os::Descriptor directory = open_safe_directory(location);
    os::DirectoryNames names{directory.get()};
    while (const char* name = names.next()) {
        // Signal 0 only asks. A pid that we may not signal has passed to another user.
        const pid_t pid = os::parse_integer<pid_t>(name).value_or(0);
        if (pid > 0 && ::kill(pid, 0) != 0) {
            remove_unless_locked(directory.get(), name, 1);
        }
    }
}

}  // namespace perfdata::detail
