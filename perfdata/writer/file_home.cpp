#include "perfdata/writer/file_home.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <optional>
#include <thread>
#include <vector>

#include "perfdata/os/file.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/os/thread_id.hpp"
#include "perfdata/proc/maps.hpp"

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
    if (status.st_uid != ::geteuid()) {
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

/// Whether another writer in this process has the file mapped. Some, such as JDK 8, take no lock.
bool is_mapped_here(int directory, const FileLocation& location) {
    struct stat file{};
    if (::fstatat(directory, location.name.c_str(), &file, AT_SYMLINK_NOFOLLOW) != 0) {
        return false;
    }
    constexpr auto kind = proc::MappingKind::shared_writable;
    proc::Maps maps{os::thread_id()};
    auto mapping = maps.next(kind, 0);
    while (mapping && (mapping->inode != file.st_ino || !mapping->path.ends_with('/' + location.name))) {
        mapping = maps.next(kind, mapping->end);
    }
    return mapping.has_value();
}

/// The region's file. It is written with `pwrite`, never through its mapping. A store would raise SIGBUS past
/// a truncation, and would wait for a frozen file system with the address space locked, which stalls the
/// host's `mmap` and `fork`.
class FileHome final : public Home {
public:
    FileHome(int fd, std::size_t size, std::string path) : Home{fd, size}, path_{std::move(path)} {}

    bool begin_writing(HeldFile& held) noexcept override {
        const auto file = find_by_name();
        // The JDK refuses a file with a second link, and looks for it in the directory of the present user.
        const bool is_in_place =
            file && file->st_size == created().st_size && file->st_nlink == 1 && file->st_uid == ::geteuid();
        fd_ = is_in_place ? held.open(path_.c_str(), created()).value_or(-1) : -1;
        return fd_ >= 0;
    }

    bool holds(std::size_t at, std::span<const std::byte> expected) noexcept override {
        std::array<std::byte, sizeof(format::Prologue)> buffer{};
        const auto found = std::span{buffer}.first(expected.size());
        return ::pread(fd_, found.data(), found.size(), static_cast<off_t>(at)) == std::ssize(found) &&
               std::ranges::equal(found, expected);
    }

    bool write(const Image& image, ByteRange range) noexcept override {
        std::atomic_thread_fence(std::memory_order_release);
        const ssize_t written =
            ::pwrite(fd_, &image.bytes()[range.at], range.size, static_cast<off_t>(range.at));
        if (written < 0 && errno == EFBIG) {
            discard_file_size_signal();
        }
        return std::cmp_equal(written, range.size);
    }

    bool is_whole() noexcept override { return ::lseek(fd_, 0, SEEK_END) == created().st_size; }

    void withdraw() noexcept override {
        if (find_by_name()) {
            ::unlink(path_.c_str());
        }
    }

    /// The file may have no name left, so this goes through the mapping. Having the kernel read zeros into it
    /// gives an error code past a truncation, where a store would raise SIGBUS. The file has just been
    /// removed or replaced, so its file system is not frozen.
    void clear(std::size_t number_at) noexcept override {
        const os::Descriptor zeros = os::open_at(AT_FDCWD, "/dev/zero", O_RDONLY);
        std::ignore = ::pread(zeros.get(), mapping().address(number_at), sizeof(std::int64_t), 0);
    }

    [[nodiscard]] Placement placement() const noexcept override { return Placement::file; }

private:
    /// The file's present status. Nothing if its name is gone, or has become another file's.
    [[nodiscard]] std::optional<struct stat> find_by_name() const noexcept {
        struct stat file{};
        const bool is_ours = ::lstat(path_.c_str(), &file) == 0 && is_same_file(file, created());
        return is_ours ? std::optional{file} : std::nullopt;
    }

    std::string path_;
    int fd_ = -1;  // borrowed by begin_writing()
};

}  // namespace

FileLocation::FileLocation()
    : user{::geteuid()},
      directory{fmt::format("{}/{}{}", format::temp_directory, format::directory_prefix, user_name(user))},
      name{std::to_string(::getpid())},
      path{directory + '/' + name} {}

bool FileLocation::suits_present_user() const noexcept {
    struct stat status{};
    return user == ::geteuid() || (::lstat(directory.c_str(), &status) == 0 && status.st_uid == ::geteuid());
}

std::unique_ptr<Home> create_file_home(const FileLocation& location, std::size_t size) {
    constexpr const char* locked = "it is locked by a process in another pid namespace";
    const os::Descriptor directory = open_safe_directory(location);
    const char* name = location.name.c_str();
    if (is_mapped_here(directory.get(), location)) {
        throw std::runtime_error{"it is locked or mapped by another region of this process"};
    }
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
