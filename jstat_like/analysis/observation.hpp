// All that is kept of one process's samples, in memory that does not grow with their number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "jstat_like/analysis/period.hpp"
#include "jstat_like/sample/frame.hpp"

namespace pdstat {

/// What pauses have in common. An empty text is unknown.
struct PauseLabel {
    PauseKind kind = PauseKind::gc;
    std::string collector{}, cause{};

    bool operator==(const PauseLabel&) const = default;
};

/// One pause, or the mean of several that could not be told apart.
struct PauseMark {
    WallTime end{};
    Figure<Seconds> length{};
    std::size_t label = 0;  ///< Its index in Observation::labels().
};

class Observation {
public:
    static constexpr std::size_t most_slices = 1024, most_marks = 4096, most_labels = 32, most_groups = 16;

    /// Takes the process's next sample. The time of a gap before it is left out.
    void add(const Sample& sample);
    void end(const Ended& ended);

    /// The latest sample, without its pauses.
    [[nodiscard]] const Sample& latest() const { return latest_; }
    [[nodiscard]] const std::optional<Ended>& ended() const { return ended_; }
    /// The time that was watched, in order. Slices start as the intervals between samples, and merge as they
    /// become too many.
    [[nodiscard]] const std::vector<Period>& slices() const { return slices_; }
    [[nodiscard]] Period whole() const;
    /// The live set at the end of the watch. It is the least that a collection left in the last quarter, or
    /// more if the latest collection of the whole heap left more and none has left less since. What has
    /// been added since counts too, as far as it is more than any collection was seen to free.
    [[nodiscard]] MaybeFigure<Bytes> present_live() const;
    /// Parts of the watch that last about threshold::stretch and overlap by half. None for a short watch.
    [[nodiscard]] std::vector<Period> stretches() const;

    [[nodiscard]] const std::vector<PauseLabel>& labels() const { return labels_; }
    /// The names of the groups of threads whose CPU time is known.
    [[nodiscard]] const std::vector<std::string>& groups() const { return groups_; }
    /// The pauses for a chart. Once there are too many, only the longest of neighbours with the same label
    /// is kept.
    [[nodiscard]] std::vector<PauseMark> marks() const;
    [[nodiscard]] bool has_every_mark() const { return has_every_mark_; }

private:
    void add_groups(const Sample& sample, Period& period);
    void add_pause(const Pause& pause, Period& period);
    void add_mark(const PauseMark& mark);
    void add_slice(const Period& period);

    Sample latest_;
    std::optional<Ended> ended_;

    std::vector<Period> slices_;
    Seconds slice_length_{};
    std::vector<PauseLabel> labels_;
    std::vector<std::string> groups_;
    /// By time, in units of `mark_spacing_`, and by label.
    std::map<std::pair<std::int64_t, std::size_t>, PauseMark> marks_;
    WallTime::duration mark_spacing_{1};
    bool has_every_mark_ = true;
};

}  // namespace pdstat
