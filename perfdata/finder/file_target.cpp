#include "perfdata/finder/file_target.hpp"

#include <fcntl.h>
#include <perfdata/error.hpp>

#include <cerrno>

#include "perfdata/finder/location.hpp"
#include "perfdata/os/safe_open.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/backoff.hpp"

namespace perfdata::finder {
namespace {

os::Descriptor open_regular_file(const std::string& path, bool live) {
    // No writer makes a link in its directory, so one there was planted.
    const auto pinned = os::pin(path.c_str(), live ? O_NOFOLLOW : 0);
    if (pinned && !S_ISREG(pinned->status.st_mode)) {
        throw Error{Errc::bad_region, "not a regular file; name a pid or a saved region"};
    }
    os::Descriptor file = pinned ? pinned->open() : os::Descriptor{};
    if (pinned && !file && errno == ENOENT) {  // /proc is not mounted
        file = os::open_at(AT_FDCWD, path.c_str(), O_RDONLY | O_NONBLOCK | O_NOCTTY);
    }
    if (file) {
        return file;
    }
    if (errno == EACCES) {
        const std::string owner = pinned ? proc::user_name(pinned->status.st_uid) : "its owner";
        throw Error{Errc::permission_denied, "permission denied; run as " + owner + " or as root"};
    }
    throw Error{errno == ENOENT ? Errc::no_region : Errc::system, os::describe_error(errno)};
}

}  // namespace

FileTarget::FileTarget(std::string path)
    : path_{std::move(path)}, live_{!region_file(path_).empty()}, file_{open_regular_file(path_, live_)} {}

const Snapshot& FileTarget::sample() {
    for (reader::Backoff backoff;;) {
        try {
            return try_sample();
        } catch (const reader::NotReady&) {
            if (!live_ || !backoff.wait(reader::Limits{}.start_up)) {
                throw;
            }
        }
    }
}

const Snapshot& FileTarget::try_sample() {
    struct stat status{};
    ::fstat(file_.get(), &status);
    // If the file has been deleted, this library's writer makes a new one at the same path.
    if (const auto successor =
            live_ && status.st_nlink == 0 ? os::pin(path_.c_str(), O_NOFOLLOW) : std::nullopt) {
        if (os::Descriptor file =
                successor->status.st_uid == status.st_uid ? successor->open() : os::Descriptor{}) {
            file_ = std::move(file);
            status = successor->status;
            sampler_.forget();
        }
    }
    reader::check_capacity(static_cast<std::uint64_t>(status.st_size));
    reader::Limits limits;
    limits.patience /= live_ ? 1 : 8;
    return sampler_.sample(
        {.fd = file_.get(), .capacity = static_cast<std::size_t>(status.st_size), .live = live_}, limits);
}

}  // namespace perfdata::finder
