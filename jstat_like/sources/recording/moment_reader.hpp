#pragma once

#include <perfdata/error.hpp>

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "jstat_like/sample/codec.hpp"
#include "jstat_like/sources/recording/unpacker.hpp"

namespace pdstat::recording {

/// A recorded frame, and what tells whether it continues another.
struct Moment {
    RecordingHeader header{};
    std::chrono::nanoseconds since_boot{};
    Frame frame{};
};

/// Picks samples by key and description, so that the lines of other processes need no parsing.
class SampleFilter {
public:
    enum class Choice : std::uint8_t { none, first_only, all };
    using Chooser = std::function<Choice(const Sample&)>;

    /// Without a chooser it picks every sample.
    explicit SampleFilter(Chooser chooser = {}) : chooser_{std::move(chooser)} {}

    [[nodiscard]] std::optional<Sample> pick(std::string_view line, LineDecoder& decoder);

private:
    Chooser chooser_;
    std::unordered_map<std::string, bool> is_wanted_;  // by identity_in_line()
    std::string identity_;
};

/// The moments of one file or pipe. A moment with a malformed line is left out, with a remark. Throws Error
/// if the input cannot be read, is past a limit, or is of a later version.
class MomentReader {
public:
    MomentReader(Input input, Remark remark) : unpacker_{std::move(input), std::move(remark)} {}

    /// The next moment, without its samples. Nothing at the end.
    [[nodiscard]] std::optional<Moment> next();

    /// Adds the samples to the moment that next() has just given. False if they cannot be read.
    [[nodiscard]] bool add_samples(Moment& moment, SampleFilter& filter);

private:
    [[nodiscard]] std::optional<std::string_view> next_line();
    void read_header(std::string_view line);
    /// Remarks on a malformed line, and rethrows any other error.
    void tolerate(const perfdata::Error& error);

    Unpacker unpacker_;
    LineDecoder decoder_;
    std::string_view lines_;
    std::optional<RecordingHeader> header_;
    std::uint32_t samples_ = 0;  // of the latest moment, still unread
};

}  // namespace pdstat::recording
