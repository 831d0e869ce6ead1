#include "jstat_like/sources/recording/tape.hpp"

#include <algorithm>
#include <utility>

#include "jstat_like/sources/recording/files.hpp"

namespace pdstat::recording {

Tape::Tape(const Replay& replay, Remark remark) : remark_{std::move(remark)} {
    const Span asked = Span::of(replay);
    span_ = Span::of({.from = replay.from});
    span_.times.until = asked.times.until;
    if (!SpanReader{asked, remark_, {}}.next()) {
        throw asked.lacks("samples");
    }
    start_ = place_at(asked.times.since);
}

Place Tape::place_at(WallTime time) {
    const auto file = std::ranges::find_if(span_.files, [&](const Span::File& one) {
        return span_.files.size() == 1 || one.start + longest_file_span > time;
    });
    auto place = first_from({static_cast<std::size_t>(file - span_.files.begin()), 0});
    while (place && time_of(*place) < time) {
        place = first_from({place->file, place->moment + 1});
    }
    place = place ? place : last_before({span_.files.size(), 0});
    if (!place) {
        throw span_.lacks("samples");
    }
    return *place;
}

Place Tape::shifted(Place place, std::chrono::nanoseconds distance) {
    for (Seconds left = std::chrono::abs(distance);;) {
        const auto next =
            distance.count() > 0 ? first_from({place.file, place.moment + 1}) : last_before(place);
        if (!next) {
            return place;
        }
        // Where the clock was set back, later moments have earlier times.
        const Seconds step = std::chrono::abs(time_of(*next) - time_of(place));
        place = *next;
        left -= step;
        if (left <= step / 2) {
            return place;
        }
    }
}

void Tape::seek(Place place) {
    reader_.emplace(span_, remark_, SpanReader::Options{.first = place});
    continuity_ = {};
}

Frame Tape::read_to(Place place) {
    Frame frame;
    while (auto moment = reader_ ? reader_->next() : std::nullopt) {
        if (const auto remark = continuity_.next(*moment)) {
            remark_(*remark);
        }
        absorb(moment->frame, std::move(frame));
        frame = std::move(moment->frame);
        if (!reader_ || reader_->place() >= place) {
            break;
        }
    }
    return frame;
}

const std::vector<WallTime>& Tape::times_in(std::size_t file) {
    const auto [found, is_new] = times_.try_emplace(file);
    std::vector<WallTime>& times = found->second;
    if (!is_new) {
        return times;
    }
    Span one{.name = span_.name, .times = span_.times, .files = {span_.files[file]}, .extent = span_.extent};
    const auto no_samples = [](const Sample& /*sample*/) { return SampleFilter::Choice::none; };
    SpanReader reader{std::move(one), remark_, {.filter = SampleFilter{no_samples}}};
    try {
        while (const auto moment = reader.next()) {
            times.resize(reader.place().moment + 1, moment->frame.time);
        }
    } catch (const perfdata::Error& error) {
        remark_(error.what());
    }
    return times;
}

std::optional<Place> Tape::first_from(Place place) {
    for (; place.file < span_.files.size(); place = {place.file + 1, 0}) {
        if (place.moment < times_in(place.file).size()) {
            return place;
        }
    }
    return std::nullopt;
}

std::optional<Place> Tape::last_before(Place place) {
    while (place.moment == 0 && place.file > 0) {
        place = {place.file - 1, times_in(place.file - 1).size()};
    }
    return place.moment > 0 ? std::optional{Place{place.file, place.moment - 1}} : std::nullopt;
}

}  // namespace pdstat::recording
