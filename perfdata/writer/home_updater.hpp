#pragma once

#include <perfdata/region.hpp>

#include <unistd.h>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "perfdata/writer/file_home.hpp"
#include "perfdata/writer/home.hpp"
#include "perfdata/writer/host.hpp"
#include "perfdata/writer/image.hpp"

namespace perfdata::detail {

/// Where in a region the values lie that tell readers how far to trust the others.
struct TickMarks {
    std::size_t generation_at;
    std::size_t last_tick_at;
};

/// The half of a tick that gets an Image to readers: through the file if it can be had, else through a memfd.
/// Use it only with signals blocked.
class HomeUpdater {
public:
    explicit HomeUpdater(TickMarks marks) noexcept : marks_{marks} {}

    /// Waits for the file system if need be, and finds out whether the home still holds `image`.
    void check(const Image& image) noexcept;

    /// Publishes what has changed in `image` since check(), in a new home if the old one is lost.
    void send(Image& image, Descriptors descriptors);

    /// Removes the home.
    void close() noexcept;

    [[nodiscard]] Placement placement() const noexcept {
        return home_ ? home_->placement() : Placement::none;
    }
    [[nodiscard]] std::string_view path() const noexcept {
        return location_ ? std::string_view{location_->path} : std::string_view{};
    }
    /// Why the placement is not the file; empty if it is.
    [[nodiscard]] const std::string& problem() const noexcept { return problem_; }

private:
    /// The part of an image's prologue that grows.
    struct Extent {
        std::size_t used_bytes = sizeof(format::Prologue);
        std::int32_t overflow_bytes = 0;
    };

    [[nodiscard]] bool update(Home& home, Image& image, Extent present);
    [[nodiscard]] bool move_to(std::unique_ptr<Home> home, Image& image);
    void move_to_file(Image& image, Descriptors descriptors);
    void move_to_memory(Image& image, Descriptors descriptors);

    TickMarks marks_;
    std::optional<FileLocation> location_;
    std::unique_ptr<Home> home_;
    bool home_is_whole_ = false;
    Extent sent_;
    std::chrono::steady_clock::time_point next_attempt_;
    std::chrono::milliseconds retry_delay_{0};
    std::string problem_;
};

}  // namespace perfdata::detail
