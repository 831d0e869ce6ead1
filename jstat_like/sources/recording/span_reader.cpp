#include "jstat_like/sources/recording/span_reader.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <system_error>
#include <utility>

#include "jstat_like/sources/recording/files.hpp"

namespace pdstat::recording {
namespace {

using perfdata::Errc;
using perfdata::Error;

Error unreadable_recording(const std::string& name) {
    const int error = errno;
    return {Errc::system,
            fmt::format("cannot read {}: {}{}", name, std::generic_category().message(error),
                        error == EACCES ? "; a recording is private to the user who made it" : "")};
}

void add_files_of_directory(Span& span) {
    const auto directory = perfdata::os::open_at(AT_FDCWD, span.name.c_str(), O_RDONLY | O_DIRECTORY);
    if (!directory) {
        throw unreadable_recording(span.name);
    }
    const std::vector<FileName> names = list_files(directory.get());
    if (names.empty()) {
        throw Error{Errc::invalid_argument,
                    fmt::format("{0} holds no recording; `pdstat record -o {0}` makes one", span.name)};
    }
    span.extent =
        fmt::format("; its first file starts at {}, and its last at {}",
                    date_and_time_text(names.front().start), date_and_time_text(names.back().start));
    // The file after the span is taken too, because its first moment may hold the span's last pauses.
    bool follows_span = false;
    for (const FileName& name : names) {
        const bool overlaps =
            name.start <= span.times.until && name.start + longest_file_span > span.times.since;
        if (std::exchange(follows_span, overlaps) || overlaps) {
            span.files.push_back(
                {fmt::format("{}{}{}", span.name, span.name.ends_with('/') ? "" : "/", name.text()),
                 name.start, &name == &names.back()});
        }
    }
}

Input open_input(const Span& span, const Span::File& file) {
    if (file.path == "-") {
        return {perfdata::os::Descriptor{::fcntl(span.input, F_DUPFD_CLOEXEC, 0)}, span.name, file.may_grow};
    }
    // A FIFO with the name of a recording's file must not hold up the others.
    Input input{
        perfdata::os::open_at(AT_FDCWD, file.path.c_str(), O_RDONLY | (span.is_stream ? 0 : O_NONBLOCK)),
        file.path, file.may_grow};
    if (!input.descriptor) {
        throw Error{Errc::system, std::generic_category().message(errno)};
    }
    return input;
}

}  // namespace

Span Span::of(const Replay& replay) {
    const bool is_standard_input = replay.from == "-";
    Span span{.name = is_standard_input ? "standard input" : replay.from,
              .times = parse_time_span(replay.since, replay.until, std::chrono::system_clock::now()),
              .files = {},
              .extent = {}};
    if (is_standard_input && ::isatty(STDIN_FILENO) != 0) {
        throw Error{Errc::invalid_argument, "--from - reads a pipe, as from `pdstat record -o -`"};
    }
    struct stat status{};
    if (!is_standard_input && ::stat(replay.from.c_str(), &status) != 0) {
        throw unreadable_recording(span.name);
    }
    if (S_ISDIR(status.st_mode)) {
        add_files_of_directory(span);
    } else {
        span.files.push_back({.path = replay.from});
        span.is_stream = !S_ISREG(status.st_mode);
    }
    return span;
}

Error Span::lacks(std::string_view what) const {
    std::string when;
    if (times.since != TimeSpan{}.since) {
        when += " from " + date_and_time_text(times.since);
    }
    if (times.until != TimeSpan{}.until) {
        when += " until " + date_and_time_text(times.until);
    }
    return {Errc::no_such_process,
            fmt::format("{} holds no {}{}{}", name, what, when, when.empty() ? "" : extent)};
}

SpanReader::SpanReader(Span span, Remark remark, Options options)
    : span_{std::move(span)},
      remark_{std::move(remark)},
      options_{std::move(options)},
      file_{options_.first.file} {}

std::optional<Moment> SpanReader::next() {
    for (; file_ < span_.files.size(); ++file_, moments_ = 0, reader_.reset()) {
        try {
            if (auto moment = next_in_file()) {
                return moment;
            }
        } catch (const Error& error) {
            const std::string& path = span_.files[file_].path;
            const std::string message = fmt::format("{}: {}", path == "-" ? span_.name : path, error.what());
            if (span_.files.size() == 1) {
                throw Error{error.code(), message};
            }
            remark_(message);
        }
    }
    return std::nullopt;
}

std::optional<Moment> SpanReader::next_in_file() {
    const Span::File& file = span_.files[file_];
    if (!reader_) {
        if (file.start > span_.times.until && !(was_inside_ && options_.reads_past_end)) {
            return std::nullopt;
        }
        Input input = open_input(span_, file);
        input.before_read = options_.before_read;
        reader_ = std::make_unique<MomentReader>(std::move(input), remark_);
    }
    while (auto moment = reader_->next()) {
        const bool is_past = moment->frame.time > span_.times.until;
        const bool is_inside = !is_past && moment->frame.time >= span_.times.since;
        const bool is_first_past = std::exchange(was_inside_, is_inside) && is_past;
        if (is_inside || (is_first_past && options_.reads_past_end)) {
            if (Place{file_, moments_++} >= options_.first &&
                reader_->add_samples(*moment, options_.filter)) {
                return moment;
            }
        } else if (is_past && (span_.is_stream || !span_.extent.empty())) {
            // A directory starts a new file when the clock is set back, and a pipe may never end. Only a
            // file that was named alone is searched further for times that lie in the span again.
            break;
        }
    }
    return std::nullopt;
}

}  // namespace pdstat::recording
