// The lines of a recording, which docs/recording.md describes: one JSON object each, with `type` first.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "jstat_like/sample/frame.hpp"

namespace pdstat {

/// Rises only when a reader of the version before would misread a line. New members leave it alone.
inline constexpr std::int64_t recording_version = 1;

inline constexpr std::size_t longest_recorded_line = std::size_t{4} << 20;
inline constexpr std::size_t longest_recorded_text = 4096;
inline constexpr std::size_t most_samples_in_moment = 8192;
/// Of all lists in the lines of one moment together.
inline constexpr std::size_t most_items_in_moment = std::size_t{1} << 18;

/// Says who recorded the lines that follow.
struct RecordingHeader {
    std::int64_t version = recording_version;
    std::string host{};
    /// Changes when the machine starts again.
    std::string boot_id{};
    /// When the recorder started. Totals that it sums itself do not continue from one recorder to the next.
    WallTime started{};
    std::chrono::nanoseconds interval{};
};

/// The first line of a frame. A line for each of its samples follows.
struct MomentHead {
    WallTime time{};
    /// Unlike `time`, it cannot be set.
    std::chrono::nanoseconds since_boot{};
    std::uint32_t samples = 0;
    std::vector<Skipped> skipped{};
    std::vector<Ended> ended{};
};

/// Each appends one line to `text`, and returns how many items its lists hold.
std::size_t append_line(std::string& text, const RecordingHeader& header);
std::size_t append_line(std::string& text, const MomentHead& head);
std::size_t append_line(std::string& text, const Sample& sample);

enum class LineType : std::uint8_t { header, moment, sample, other };

[[nodiscard]] LineType type_of_line(std::string_view line) noexcept;

/// The start of a sample's line, which is the same text for as long as its key and description are the same.
[[nodiscard]] std::string_view identity_in_line(std::string_view line) noexcept;

/// Reads lines that nobody vouches for, and ignores members that it does not know. Throws Error.
class LineDecoder {
public:
    LineDecoder();
    LineDecoder(const LineDecoder&) = delete;
    LineDecoder& operator=(const LineDecoder&) = delete;
    ~LineDecoder();

    [[nodiscard]] RecordingHeader header(std::string_view line);
    [[nodiscard]] MomentHead moment(std::string_view line);
    [[nodiscard]] Sample sample(std::string_view line);

private:
    struct Parser;
    std::unique_ptr<Parser> parser_;
};

}  // namespace pdstat
