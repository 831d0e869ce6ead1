#pragma once

#include <compare>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/common/times.hpp"
#include "jstat_like/sources/recording/moment_reader.hpp"
#include "jstat_like/sources/replay.hpp"

namespace pdstat::recording {

/// The files that may hold a span of time, in the order in which they were recorded.
struct Span {
    struct File {
        std::string path;  ///< `-` for standard input.
        /// No moment in it is earlier.
        WallTime start{};
        bool may_grow = false;
    };

    std::string name;
    TimeSpan times;
    std::vector<File> files;
    /// Whether it is a pipe, which can be read only once, and may never end.
    bool is_stream = false;
    /// Where the whole recording begins and ends, for a message, if the names of its files tell.
    std::string extent;
    /// The descriptor that `-` stands for.
    int input = 0;

    /// Finds the files. Throws Error.
    [[nodiscard]] static Span of(const Replay& replay);

    /// The error for a span that holds nothing of `what`.
    [[nodiscard]] perfdata::Error lacks(std::string_view what) const;
};

/// Where a moment is in a span.
struct Place {
    std::size_t file = 0;
    std::size_t moment = 0;  ///< Counts only those in the span.

    auto operator<=>(const Place&) const = default;
};

/// Reads the moments of a span. A file that cannot be read is skipped with a remark, unless it is the only
/// one: then next() throws Error.
class SpanReader {
public:
    struct Options {
        SampleFilter filter{};
        /// The moments before this one are left out.
        Place first{};
        /// Whether to give the moment after the span too, which holds the span's last pauses.
        bool reads_past_end = false;
        BeforeRead before_read{};
    };

    SpanReader(Span span, Remark remark, Options options);

    [[nodiscard]] std::optional<Moment> next();

    /// Of the moment that next() gave last.
    [[nodiscard]] Place place() const { return {file_, moments_ - 1}; }
    [[nodiscard]] const Span& span() const { return span_; }

private:
    [[nodiscard]] std::optional<Moment> next_in_file();

    Span span_;
    Remark remark_;
    Options options_;
    std::size_t file_, moments_ = 0;
    std::unique_ptr<MomentReader> reader_;
    bool was_inside_ = false;
};

}  // namespace pdstat::recording
