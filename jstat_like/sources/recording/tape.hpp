#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <vector>

#include "jstat_like/sources/recording/continuity.hpp"
#include "jstat_like/sources/recording/span_reader.hpp"

namespace pdstat::recording {

/// A recording in files, through which one can move both ways.
class Tape {
public:
    /// `remark` is told of breaks and damage as they are read. Throws Error.
    Tape(const Replay& replay, Remark remark);

    /// The first moment from `--since` on. What comes before it can be reached too.
    [[nodiscard]] Place start() const { return start_; }
    /// The first moment from that time on, or else the last.
    [[nodiscard]] Place place_at(WallTime time);
    /// The moment nearest to that much later or earlier, and at least the next one, unless there is none.
    [[nodiscard]] Place shifted(Place place, std::chrono::nanoseconds distance);

    /// Makes `place` the next to be read.
    void seek(Place place);
    /// Reads on to `place`, and gives one frame for all that it has passed.
    [[nodiscard]] Frame read_to(Place place);

private:
    [[nodiscard]] const std::vector<WallTime>& times_in(std::size_t file);
    [[nodiscard]] WallTime time_of(Place place) { return times_in(place.file).at(place.moment); }
    [[nodiscard]] std::optional<Place> first_from(Place place);
    [[nodiscard]] std::optional<Place> last_before(Place place);

    Span span_;
    Remark remark_;
    std::map<std::size_t, std::vector<WallTime>> times_;  // by file
    Place start_;
    std::optional<SpanReader> reader_;
    Continuity continuity_;
};

}  // namespace pdstat::recording
