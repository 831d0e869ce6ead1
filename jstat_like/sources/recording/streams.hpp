#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/sample/frame.hpp"
#include "jstat_like/sources/recording/span_reader.hpp"

namespace pdstat::recording {

/// Recordings that arrive as they are made. A thread reads each, so that none holds up another, or the user.
class Streams {
public:
    struct State {
        std::string name{};
        /// How many frames take() has given of it, and the time of the latest.
        std::size_t frames = 0;
        WallTime time{};
        /// Why no frames are coming. Empty while they are, and before the first.
        std::string trouble{};
        /// The latest break or damage.
        std::string remark{};
    };

    /// Other machines. One that is lost leaves the frames, and is tried again. Throws Error for a bad name.
    Streams(const std::vector<std::string>& hosts, std::chrono::nanoseconds interval);
    /// A pipe, with frames at least `interval` apart. Its last frame stays when it ends.
    Streams(Span span, std::chrono::nanoseconds interval);
    Streams(const Streams&) = delete;
    Streams& operator=(const Streams&) = delete;
    ~Streams();

    /// The next frame of each stream that has one, and the latest of the others again, as one frame. Nothing
    /// if none has news. It does not wait, and takes no more than `most_frames` of a stream in all.
    [[nodiscard]] std::optional<Frame> take(std::size_t most_frames = SIZE_MAX);

    /// As of the latest take().
    [[nodiscard]] const std::vector<State>& states() const { return states_; }

private:
    class Link;
    std::vector<std::shared_ptr<Link>> links_;
    std::vector<State> states_;
    std::vector<Frame> latest_;
};

}  // namespace pdstat::recording
