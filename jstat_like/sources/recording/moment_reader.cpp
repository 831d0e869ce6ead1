#include "jstat_like/sources/recording/moment_reader.hpp"

#include <fmt/format.h>

#include <utility>

#include "perfdata/os/text.hpp"

namespace pdstat::recording {

using perfdata::Errc;
using perfdata::Error;

std::optional<Sample> SampleFilter::pick(std::string_view line, LineDecoder& decoder) {
    constexpr std::size_t longest_identity = 2048;
    if (!chooser_) {
        return decoder.sample(line);
    }
    identity_ = identity_in_line(line);
    if (const auto known = is_wanted_.find(identity_); known != is_wanted_.end()) {
        return known->second ? std::optional{decoder.sample(line)} : std::nullopt;
    }
    Sample sample = decoder.sample(line);
    const Choice choice = chooser_(sample);
    if (is_wanted_.size() >= 2 * most_samples_in_moment) {
        is_wanted_.clear();
    }
    if (identity_.size() <= longest_identity) {
        is_wanted_.emplace(identity_, choice == Choice::all);
    }
    return choice != Choice::none ? std::optional{std::move(sample)} : std::nullopt;
}

std::optional<Moment> MomentReader::next() {
    while (const auto line = next_line()) {
        try {
            const LineType type = type_of_line(*line);
            if (type == LineType::header) {
                read_header(*line);
            } else if (!header_) {
                throw Error{Errc::invalid_argument, "it is compressed with zstd, but is no recording"};
            } else if (type == LineType::moment) {
                MomentHead head = decoder_.moment(*line);
                samples_ = head.samples;
                return Moment{
                    *header_,
                    head.since_boot,
                    {.time = head.time, .skipped = std::move(head.skipped), .ended = std::move(head.ended)}};
            }
        } catch (const Error& error) {
            tolerate(error);
        }
    }
    return std::nullopt;
}

bool MomentReader::add_samples(Moment& moment, SampleFilter& filter) try {
    if (samples_ > most_samples_in_moment) {
        throw Error{Errc::limit_exceeded,
                    fmt::format("a moment has more than {} samples", most_samples_in_moment)};
    }
    for (; samples_ > 0; --samples_) {
        const auto line = next_line();
        if (!line || type_of_line(*line) != LineType::sample) {
            throw Error{Errc::bad_region, "a sample is missing"};
        }
        if (auto sample = filter.pick(*line, decoder_)) {
            moment.frame.samples.push_back(std::move(*sample));
        }
    }
    return true;
} catch (const Error& error) {
    tolerate(error);
    return false;
}

std::optional<std::string_view> MomentReader::next_line() {
    if (lines_.empty()) {
        lines_ = unpacker_.next();
    }
    return lines_.empty() ? std::nullopt : std::optional{perfdata::os::take_until(lines_, '\n')};
}

void MomentReader::read_header(std::string_view line) {
    header_ = decoder_.header(line);
    if (header_->version != recording_version) {
        throw Error{
            Errc::invalid_argument,
            fmt::format("its format has version {}, and this pdstat reads version {}; use a later one",
                        header_->version, recording_version)};
    }
}

void MomentReader::tolerate(const Error& error) {
    if (error.code() != Errc::bad_region) {
        throw Error{error};
    }
    unpacker_.complain(fmt::format("{}; that moment is left out", error.what()));
}

}  // namespace pdstat::recording
