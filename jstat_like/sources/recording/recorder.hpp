#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "jstat_like/sample/wanted.hpp"
#include "jstat_like/sources/recording/directory_writer.hpp"
#include "jstat_like/sources/recording/packer.hpp"

namespace pdstat::recording {

/// What a source must read for every view to work on the recording.
inline constexpr Wanted wanted_for_recording{
    .cpu = true, .memory = true, .pauses = true, .limits_last = std::chrono::seconds{10}};

struct RecorderSettings {
    /// A directory, or `-` for standard output.
    std::string output;
    std::chrono::nanoseconds interval;
    /// For how long a frame may wait before it is written to the directory.
    std::chrono::nanoseconds flush_period;
    Retention retention;
};

/// Records live frames. Throws Error, and OutputClosed.
class Recorder {
public:
    explicit Recorder(RecorderSettings settings);

    void add(const Frame& frame);

    /// Writes what waits. Nothing may be added afterwards.
    void finish();

private:
    struct OpenFile {
        WallTime start, latest;
        std::chrono::nanoseconds started_since_boot;
        Bytes size = 0;
    };

    [[nodiscard]] bool needs_new_file(WallTime time, std::chrono::nanoseconds since_boot) const;
    void write(std::string bytes);

    RecorderSettings settings_;
    Packer packer_;
    std::optional<DirectoryWriter> directory_;
    std::optional<OpenFile> file_;
    std::chrono::nanoseconds flushed_at_{};  // since boot
};

}  // namespace pdstat::recording
