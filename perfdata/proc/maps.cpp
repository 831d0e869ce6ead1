#include "perfdata/proc/maps.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata::proc {
namespace {

/// The argument of the PROCMAP_QUERY ioctl, which older kernel headers lack.
struct Query {
    std::uint64_t size, flags, address;
    std::uint64_t start, end, permissions, page_bytes, file_offset, inode;
    std::uint32_t device_major, device_minor, path_bytes, build_id_bytes;
    std::uint64_t path_at, build_id_at;
};
static_assert(sizeof(Query) == 104);
constexpr std::uint32_t longest_path = 512;  // a longer one sends the search to the text
constexpr auto query_request = _IOWR('f', 17, Query);
enum QueryFlag : std::uint64_t { writable = 2, executable = 4, shared = 8, or_next = 16, file_backed = 32 };

std::uint64_t query_flags(MappingKind kind) {
    constexpr std::uint64_t always = or_next | file_backed;
    switch (kind) {
        case MappingKind::shared_writable:
            return always | shared | writable;
        case MappingKind::executable:
            return always | executable;
        default:
            return always;
    }
}

bool is_kind(std::string_view permissions, MappingKind kind) {
    return permissions.size() == 4 &&
           (kind != MappingKind::shared_writable || (permissions[1] == 'w' && permissions[3] == 's')) &&
           (kind != MappingKind::executable || permissions[2] == 'x');
}

Mapping with_path(Mapping mapping, std::string_view path) {
    constexpr std::string_view mark = " (deleted)";
    mapping.deleted = path.ends_with(mark);
    mapping.path = path.substr(0, path.size() - (mapping.deleted ? mark.size() : 0));
    return mapping;
}

template <typename Integer>
Integer take_number(std::string_view& line, char separator, int base = 16) {
    return os::parse_integer<Integer>(os::take_until(line, separator), base).value_or(0);
}

}  // namespace

Maps::Maps(pid_t pid, Route route) noexcept
    : file_{os::open_at(AT_FDCWD, Path{pid, "maps"}.c_str(), O_RDONLY)},
      error_{file_ ? 0 : errno},
      route_{route} {}

std::optional<Mapping> Maps::next(MappingKind kind, std::uint64_t address) {
    if (!file_) {
        return std::nullopt;
    }
    return route_ == Route::text ? scan(kind, address) : query(kind, address);
}

std::optional<Mapping> Maps::query(MappingKind kind, std::uint64_t address) {
    buffer_.resize(longest_path);
    Query request{};
    request.size = sizeof request;
    request.flags = query_flags(kind);
    request.address = address;
    request.path_bytes = longest_path;
    request.path_at = reinterpret_cast<std::uintptr_t>(buffer_.data());
    const int error = ::ioctl(file_.get(), query_request, &request) == 0 ? 0 : errno;
    if (error != 0 && error != ENOENT && error != ESRCH) {
        route_ = Route::text;
        return scan(kind, address);
    }
    empty_ = error == ESRCH;
    if (error != 0) {
        return std::nullopt;
    }
    return with_path({.start = request.start,
                      .end = request.end,
                      .file_offset = request.file_offset,
                      .device = makedev(request.device_major, request.device_minor),
                      .inode = static_cast<ino_t>(request.inode),
                      .path = {}},
                     {buffer_.data(), std::max(request.path_bytes, 1U) - 1});  // without the NUL
}

std::optional<Mapping> Maps::scan(MappingKind kind, std::uint64_t address) {
    if (address < scanned_to_) {
        ::lseek(file_.get(), 0, SEEK_SET);
        unread_ = {};
    }
    while (auto line = next_line()) {
        empty_ = false;
        Mapping mapping;
        mapping.start = take_number<std::uint64_t>(*line, '-');
        mapping.end = scanned_to_ = take_number<std::uint64_t>(*line, ' ');
        if (!is_kind(os::take_until(*line, ' '), kind) || mapping.end <= address) {
            continue;
        }
        mapping.file_offset = take_number<std::uint64_t>(*line, ' ');
        const auto device_major = take_number<unsigned>(*line, ':');
        mapping.device = makedev(device_major, take_number<unsigned>(*line, ' '));
        mapping.inode = take_number<ino_t>(*line, ' ', 10);
        if (mapping.inode != 0) {
            return with_path(mapping, line->substr(std::min(line->find_first_not_of(' '), line->size())));
        }
    }
    return std::nullopt;
}

std::optional<std::string_view> Maps::next_line() {
    constexpr std::size_t read_bytes = 8192;
    while (!unread_.contains('\n')) {
        buffer_ = std::string{unread_};
        const std::size_t kept = buffer_.size();
        buffer_.resize(kept + read_bytes);
        const ssize_t length = ::read(file_.get(), &buffer_[kept], read_bytes);
        if (length <= 0) {
            unread_ = {};
            return std::nullopt;
        }
        unread_ = {buffer_.data(), kept + static_cast<std::size_t>(length)};
    }
    return os::take_until(unread_, '\n');
}

}  // namespace perfdata::proc
