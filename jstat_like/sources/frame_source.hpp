// What a view knows of where its frames come from.
#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "jstat_like/common/schedule.hpp"
#include "jstat_like/sample/frame.hpp"

namespace pdstat {

/// Gives frames, oldest first. For one thread at a time.
class FrameSource {
public:
    using Clock = std::chrono::steady_clock;

    FrameSource() = default;
    FrameSource(const FrameSource&) = delete;
    FrameSource& operator=(const FrameSource&) = delete;
    virtual ~FrameSource() = default;

    /// Samples now. Nothing once no frame can follow. Throws Error.
    [[nodiscard]] virtual std::optional<Frame> read() = 0;

    /// Whether it is known already that no frame can follow.
    [[nodiscard]] virtual bool has_ended() const { return false; }

    /// Takes the quick looks that are due between frames, by which single pauses and stalls are caught, and
    /// says when the next is due. Cheap if none is.
    virtual Clock::time_point follow() { return Clock::time_point::max(); }

    /// A descriptor that becomes readable when the source's only process ends, or -1.
    [[nodiscard]] virtual int end_descriptor() { return -1; }

    /// Calls `use` with each frame that the schedule asks for, following in between. Returns early when the
    /// source ends or `use` returns false. Throws OutputClosed as soon as nobody reads standard output.
    virtual void play(const Schedule& schedule, const std::function<bool(const Frame&)>& use);
};

}  // namespace pdstat
