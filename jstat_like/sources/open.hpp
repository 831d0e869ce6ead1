// The sources that a view can ask for.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/sources/frame_source.hpp"
#include "jstat_like/sources/replay.hpp"

namespace pdstat {

using SampleUse = std::function<void(Sample&&)>;

/// Every process on this machine, as they come and go. It never ends, and holds no descriptor for a process
/// between reads. A process that blocks a read for a second is skipped until that read returns.
///
/// If there is a `use`, it gets each sample at once, and the frames hold none. That spares a crowded machine
/// the memory for all of them. It is called during read(), in no order, on another thread but never on two at
/// once.
[[nodiscard]] std::unique_ptr<FrameSource> open_host(const Wanted& wanted, SampleUse use = {});

/// The one process or region file that a TARGET names. Its last frame has no sample, and says how the
/// process ended. It warns on standard error of stale values, and says there why it ends. Throws Error.
[[nodiscard]] std::unique_ptr<FrameSource> open_target(std::string_view word, const Wanted& wanted);

// The sources below read a recording. Their play() does not sleep: its interval coarsens the frames, and
// carries pauses over. They tell of gaps and damage on standard error. They throw Error, also if the span
// holds nothing.

/// The live target, unless `replay` is given. Then the recorded process with that pid or name, and after its
/// end the next one.
[[nodiscard]] std::unique_ptr<FrameSource> open_target(std::string_view word, const Wanted& wanted,
                                                       const Replay& replay);

/// Every recorded process.
[[nodiscard]] std::unique_ptr<FrameSource> open_recorded_host(const Replay& replay);

/// Each recorded process once, in the frame where it first appears. Only read() is of use.
[[nodiscard]] std::unique_ptr<FrameSource> open_recorded_census(const Replay& replay);

}  // namespace pdstat
