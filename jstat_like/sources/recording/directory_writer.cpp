#include "jstat_like/sources/recording/directory_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <system_error>
#include <utility>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/recording/files.hpp"
#include "perfdata/os/file.hpp"
#include "perfdata/os/signals.hpp"

namespace pdstat::recording {
namespace {

using namespace std::chrono_literals;
using perfdata::os::Descriptor;

constexpr std::size_t most_waiting_bytes = std::size_t{4} << 20;
constexpr auto disk_patience = 3s;
constexpr auto retry_period = 500ms;

Descriptor lock_directory(const std::string& path) {
    std::error_code ignored;
    std::filesystem::create_directories(std::filesystem::path{path + "/"}.parent_path().parent_path(),
                                        ignored);
    const int making_error =
        ::access(path.c_str(), F_OK) == 0 || ::mkdir(path.c_str(), S_IRWXU) == 0 ? 0 : errno;
    Descriptor directory = perfdata::os::open_at(AT_FDCWD, path.c_str(), O_RDONLY | O_DIRECTORY);
    if (!directory || ::faccessat(directory.get(), ".", W_OK, AT_EACCESS) != 0 ||
        ::flock(directory.get(), LOCK_EX | LOCK_NB) != 0) {
        const int error = making_error != 0 ? making_error : errno;
        throw perfdata::Error{
            perfdata::Errc::system,
            fmt::format("cannot record in {}: {}", path,
                        error == EWOULDBLOCK
                            ? "another pdstat is recording there; give each its own directory"
                            : std::generic_category().message(error))};
    }
    return directory;
}

}  // namespace

/// The directory, as the writing thread sees it.
class DirectoryWriter::Disk {
public:
    Disk(const std::string& path, Retention retention)
        : directory_{lock_directory(path)}, retention_{retention} {
        const std::vector<FileName> files = list_files(directory_.get());
        next_number_ = files.empty() ? 1 : files.back().number + 1;
    }

    /// Removes the written bytes from `bytes`, and clears `new_file` once that is made, so that the call can
    /// be repeated after a failure. Throws std::system_error.
    void write(std::string& bytes, std::optional<WallTime>& new_file) {
        if (new_file) {
            sync();
            file_ = {};
            take_stock();
        }
        remove_oldest(std::ssize(bytes));
        if (new_file) {
            const FileName name{next_number_, std::chrono::floor<std::chrono::seconds>(*new_file)};
            file_ = perfdata::os::open_at(directory_.get(), name.text().c_str(), O_WRONLY | O_CREAT | O_EXCL,
                                          S_IRUSR | S_IWUSR);
            if (!file_) {
                throw std::system_error{errno, std::generic_category()};
            }
            ++next_number_;
            new_file.reset();
        }
        while (!bytes.empty()) {
            const ssize_t written = ::write(file_.get(), bytes.data(), bytes.size());
            if (written < 0) {
                throw std::system_error{errno, std::generic_category()};
            }
            bytes.erase(0, static_cast<std::size_t>(written));
            size_ += written;
        }
    }

    void sync() const { ::fdatasync(file_.get()); }

private:
    struct OldFile {
        FileName name;
        Bytes size;
        std::chrono::sys_seconds last_written;
    };

    void take_stock() {
        old_files_.clear();
        size_ = 0;
        for (const FileName& name : list_files(directory_.get())) {
            struct stat status{};
            next_number_ = std::max(next_number_, name.number + 1);
            if (::fstatat(directory_.get(), name.text().c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 &&
                S_ISREG(status.st_mode) && status.st_uid == ::geteuid()) {
                old_files_.push_back(
                    {name, status.st_size, std::chrono::sys_seconds{std::chrono::seconds{status.st_mtime}}});
                size_ += status.st_size;
            }
        }
    }

    void remove_oldest(Bytes coming) {
        const auto oldest_kept =
            std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now() - retention_.age);
        std::erase_if(old_files_, [&](const OldFile& file) {
            if (size_ + coming <= retention_.size && file.last_written >= oldest_kept) {
                return false;
            }
            if (::unlinkat(directory_.get(), file.name.text().c_str(), 0) != 0 && errno != ENOENT) {
                report(fmt::format("cannot remove {}: {}", file.name.text(),
                                   std::generic_category().message(errno)));
            }
            size_ -= file.size;
            return true;
        });
    }

    Descriptor directory_, file_;
    Retention retention_;
    std::vector<OldFile> old_files_;
    Bytes size_ = 0;  // of those and the open file
    std::uint64_t next_number_ = 1;
};

/// What the two threads share. The writing thread outlives the DirectoryWriter if it is stuck in a write.
struct DirectoryWriter::Queue {
    using Clock = std::chrono::steady_clock;
    struct Piece {
        std::string bytes;
        std::optional<WallTime> new_file;
    };

    std::string path;
    std::mutex mutex;
    std::condition_variable changed;
    std::deque<Piece> pieces;
    std::size_t waiting_bytes = 0;
    std::optional<Clock::time_point> busy_since;
    std::string trouble;  // why the bytes wait
    bool is_closing = false, is_done = false, is_abandoned = false;

    void set_trouble(std::string text) {
        if (text != trouble) {
            report(text.empty() ? fmt::format("writing to {} again", path)
                                : fmt::format("cannot write to {}: {}; samples wait in memory", path, text));
        }
        trouble = std::move(text);
    }

    /// False if the piece must be tried again.
    bool write_first(Disk& disk, std::unique_lock<std::mutex>& lock) {
        Piece& piece = pieces.front();
        const std::size_t size = piece.bytes.size();
        std::string failure;
        busy_since = Clock::now();
        lock.unlock();
        try {
            disk.write(piece.bytes, piece.new_file);
        } catch (const std::system_error& error) {
            failure = error.code().message();
        }
        lock.lock();
        busy_since.reset();
        waiting_bytes -= size - piece.bytes.size();
        set_trouble(failure);
        return failure.empty();
    }

    void drain_to(Disk& disk) {
        std::unique_lock lock{mutex};
        while (!is_abandoned && !(is_closing && pieces.empty())) {
            if (pieces.empty()) {
                changed.wait(lock);
            } else if (write_first(disk, lock)) {
                pieces.pop_front();
            } else {
                changed.wait_for(lock, retry_period, [this] { return is_abandoned; });
            }
        }
        lock.unlock();
        disk.sync();
        lock.lock();
        is_done = true;
        changed.notify_all();
    }
};

DirectoryWriter::DirectoryWriter(const std::string& path, Retention retention)
    : queue_{std::make_shared<Queue>()} {
    queue_->path = path;
    const auto disk = std::make_shared<Disk>(path, retention);
    const perfdata::os::SignalsBlocked blocked;
    thread_ = std::thread{[queue = queue_, disk] { queue->drain_to(*disk); }};
}

DirectoryWriter::~DirectoryWriter() {
    std::unique_lock lock{queue_->mutex};
    queue_->is_abandoned = true;
    queue_->changed.notify_all();
    const bool is_done = queue_->is_done;
    lock.unlock();
    if (is_done) {
        thread_.join();
    } else {
        thread_.detach();
    }
}

void DirectoryWriter::append(std::string bytes, std::optional<WallTime> new_file) {
    const std::scoped_lock lock{queue_->mutex};
    queue_->waiting_bytes += bytes.size();
    queue_->pieces.push_back({std::move(bytes), new_file});
    queue_->changed.notify_all();
}

bool DirectoryWriter::has_room() {
    const std::scoped_lock lock{queue_->mutex};
    if (const auto now = Queue::Clock::now(); now - queue_->busy_since.value_or(now) > disk_patience) {
        queue_->set_trouble("the disk does not answer");
    }
    const bool is_full = queue_->waiting_bytes >= most_waiting_bytes;
    if (is_full && !was_full_) {
        report(fmt::format("{} MiB wait for {}, so new samples are dropped until it can be written to",
                           most_waiting_bytes >> 20, queue_->path));
    }
    was_full_ = is_full;
    return !is_full;
}

void DirectoryWriter::finish() {
    std::unique_lock lock{queue_->mutex};
    queue_->is_closing = true;
    queue_->changed.notify_all();
    // We keep waiting for a slow disk as long as it makes progress.
    for (std::size_t before = queue_->waiting_bytes + 1; queue_->waiting_bytes < before;) {
        before = queue_->waiting_bytes;
        queue_->changed.wait_for(lock, disk_patience, [this] { return queue_->is_done; });
    }
    if (queue_->waiting_bytes > 0) {
        throw perfdata::Error{
            perfdata::Errc::system,
            fmt::format("the last {} bytes were not written to {}: {}", queue_->waiting_bytes, queue_->path,
                        queue_->trouble.empty() ? "the disk does not answer" : queue_->trouble)};
    }
}

}  // namespace pdstat::recording
