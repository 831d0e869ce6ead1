#pragma once

#include <perfdata/region.hpp>

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "perfdata/writer/file_home.hpp"
#include "perfdata/writer/file_thread.hpp"
#include "perfdata/writer/home.hpp"
#include "perfdata/writer/image.hpp"

namespace perfdata::detail {

/// Where in a region the values lie that say when its last tick was, and whether that tick has ended.
struct TickMarks {
    std::size_t generation_at;
    std::size_t last_tick_at;
    std::size_t last_tick_monotonic_at;
    std::size_t uptime_at;
};

/// The half of a tick that copies an Image to its Home: the file if it can be had, or else a memfd.
/// Use it only with signals blocked. Work on the file goes to `file_thread`. When the host itself has asked
/// for the tick, that is null and the calling thread does the work.
class HomeUpdater {
public:
    explicit HomeUpdater(TickMarks marks) noexcept : marks_{marks} {}

    /// Works out the file's path now, and not at the first send().
    void locate() { location_.emplace(); }

    /// From now on the file's name is left to a JVM in this process.
    void yield_to_jvm() noexcept { yields_to_jvm_ = true; }

    /// Publishes what has changed in `image`, in a new home if the old one is lost.
    void send(Image& image, FileThread* file_thread);

    /// Removes the file or the memfd.
    void close(FileThread* file_thread) noexcept { replace_home(nullptr, file_thread); }

    [[nodiscard]] Placement placement() const noexcept {
        return home_ ? home_->placement() : Placement::none;
    }
    [[nodiscard]] std::string_view path() const noexcept {
        return location_ ? std::string_view{location_->path} : std::string_view{};
    }
    /// Why the placement is not the file; empty if it is.
    [[nodiscard]] const std::string& problem() const noexcept { return problem_; }

private:
    /// How much of an image a home has been given.
    struct Extent {
        std::size_t used_bytes = sizeof(format::Prologue);
        std::size_t last_entry_at = 0;
        format::Prologue prologue{};
    };

    [[nodiscard]] bool update_in_place(Image& image, FileThread* file_thread);
    [[nodiscard]] bool fill(Home& home, Image& image, HeldFile& held);
    [[nodiscard]] bool write_changes(Home& home, Image& image, const Extent& present);
    [[nodiscard]] std::unique_ptr<Home> make_file(Image& image, HeldFile& held);
    void move_to_file(Image& image, FileThread* file_thread);
    void move_to_memory(Image& image, FileThread* file_thread);
    void replace_home(std::unique_ptr<Home> successor, FileThread* file_thread) noexcept;

    TickMarks marks_;
    std::optional<FileLocation> location_;
    bool has_cleaned_ = false;
    bool yields_to_jvm_ = false;
    std::unique_ptr<Home> home_;
    Extent sent_;
    std::chrono::steady_clock::time_point next_attempt_;
    std::chrono::milliseconds retry_delay_{0};
    std::string problem_;
};

}  // namespace perfdata::detail
