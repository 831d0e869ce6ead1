#pragma once

#include <perfdata/region.hpp>

#include <sys/stat.h>

#include <cstddef>
#include <span>
#include <string>
#include <system_error>

#include "perfdata/writer/held_file.hpp"
#include "perfdata/writer/image.hpp"
#include "perfdata/writer/region_mapping.hpp"

namespace perfdata::detail {

/// A place where readers find a region: its file, or a memfd. Use one only with signals blocked.
class Home {
public:
    Home(const Home&) = delete;
    Home& operator=(const Home&) = delete;
    virtual ~Home() = default;

    /// Starts a series of writes on one thread. False if readers can no longer find the home.
    [[nodiscard]] virtual bool begin_writing(HeldFile& held) noexcept = 0;

    /// Whether it has the `expected` bytes at offset `at`. They may be no longer than a prologue.
    [[nodiscard]] virtual bool holds(std::size_t at, std::span<const std::byte> expected) noexcept = 0;

    /// Copies a range of `image` to the same place, after all earlier writes.
    [[nodiscard]] virtual bool write(const Image& image, ByteRange range) noexcept = 0;

    /// Whether it has kept its size. A write past a truncation succeeds, and leaves a gap of zeros.
    [[nodiscard]] virtual bool is_whole() noexcept = 0;

    /// Hides it from new readers, by removing the file's name or closing the memfd.
    virtual void withdraw() noexcept = 0;

    /// Zeroes one number for the readers that still have it open, even if it has lost its name.
    virtual void clear(std::size_t number_at) noexcept = 0;

    [[nodiscard]] virtual Placement placement() const noexcept = 0;

protected:
    /// Reserves the space of an empty file, and maps it. Throws std::system_error.
    Home(int fd, std::size_t size);

    /// The file as it was made.
    [[nodiscard]] const struct stat& created() const noexcept { return created_; }
    [[nodiscard]] const RegionMapping& mapping() const noexcept { return mapping_; }

private:
    struct stat created_;
    RegionMapping mapping_;
};

/// The error for a system call that has just failed.
[[nodiscard]] std::system_error failure_to(const std::string& what);

/// Call after EFBIG. The kernel queues SIGXFSZ even while it is blocked, and the host must not get it later.
void discard_file_size_signal() noexcept;

}  // namespace perfdata::detail
