#include "jstat_like/views/record/record.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <strings.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <cctype>
#include <charconv>
#include <cmath>
#include <csignal>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/sources/recording/recorder.hpp"
#include "perfdata/os/file.hpp"

namespace pdstat {
namespace {

[[noreturn]] void refuse_to_record(const std::string& message) {
    throw perfdata::Error{perfdata::Errc::invalid_argument, message};
}

/// Such as `500M`, `1.5GB` or `2 GiB`, all in powers of 1024.
Bytes parse_max_size(const std::string& word) {
    constexpr std::string_view prefixes = "kmgt";
    constexpr double least = 256 * 1024;
    constexpr double most = 1e18;
    double size = 0;
    const char* unit =
        std::from_chars(word.data(), word.data() + word.size(), size, std::chars_format::fixed).ptr;
    unit += *unit == ' ' ? 1 : 0;
    const std::size_t power =
        prefixes.find(static_cast<char>(std::tolower(static_cast<unsigned char>(*unit))));
    if (power != std::string_view::npos) {
        size = std::ldexp(size, 10 * static_cast<int>(power + 1));
        unit += std::tolower(static_cast<unsigned char>(unit[1])) == 'i' ? 2 : 1;
    }
    if ((*unit != '\0' && ::strcasecmp(unit, "b") != 0) || !std::isfinite(size) || size < least ||
        size > most) {
        refuse_to_record(
            fmt::format("--max-size {}: give a size of at least 256K, such as 500M or 2G", word));
    }
    return static_cast<Bytes>(size);
}

recording::RecorderSettings settings_from(const RecordOptions& options) {
    recording::RecorderSettings settings{
        .output = options.output,
        .interval = parse_duration(options.interval),
        .flush_period = parse_duration(options.flush),
        .retention = {.age = parse_duration(options.keep), .size = parse_max_size(options.max_size)}};
    if (settings.interval < std::chrono::milliseconds{10}) {
        refuse_to_record("the interval must be at least 10ms");
    }
    if (options.output.empty()) {
        refuse_to_record("-o is empty; give a directory, or - for standard output");
    }
    if (options.output == "-" && stdout_is_terminal()) {
        refuse_to_record(
            "a recording is no text for a terminal; pipe it to `pdstat top --from -`, and give ssh "
            "or kubectl no -t");
    }
    return settings;
}

/// A recorder that writes files must outlast whoever reads its messages.
void ignore_lost_output() {
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    ::dup2(perfdata::os::open_at(AT_FDCWD, "/dev/null", O_WRONLY).get(), STDOUT_FILENO);
}

}  // namespace

void record(const RecordOptions& options) {
    const recording::RecorderSettings settings = settings_from(options);
    const Schedule schedule{
        .interval = settings.interval,
        .count = std::nullopt,
        .duration = options.duration.empty() ? std::nullopt : std::optional{parse_duration(options.duration)},
        .ends_on_signal = true};
    const auto source = options.target.empty() ? open_host(recording::wanted_for_recording)
                                               : open_target(options.target, recording::wanted_for_recording);
    if (options.output != "-") {
        ignore_lost_output();
    }
    recording::Recorder recorder{settings};
    try {
        source->play(schedule, [&](const Frame& frame) {
            if (!frame.samples.empty() && frame.samples.front().key.pid == 0) {
                refuse_to_record("a file cannot be recorded; name a running process, or use `pdstat save`");
            }
            recorder.add(frame);
            return true;
        });
    } catch (const perfdata::Error&) {
        recorder.finish();
        throw;
    }
    recorder.finish();
}

}  // namespace pdstat
