#include "jstat_like/sources/recording/recorder.hpp"

#include <sys/utsname.h>

#include <algorithm>
#include <utility>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/recording/continuity.hpp"
#include "jstat_like/sources/recording/files.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat::recording {
namespace {

/// Files are removed whole, so each is a small part of what is kept.
constexpr int least_files_kept = 16;

RecordingHeader header_of_this_machine(std::chrono::nanoseconds interval) {
    utsname system{};
    ::uname(&system);
    const std::string boot_id = perfdata::proc::read_whole("/proc/sys/kernel/random/boot_id");
    return {.host = system.nodename,
            .boot_id = boot_id.substr(0, boot_id.find('\n')),
            .started = std::chrono::system_clock::now(),
            .interval = interval};
}

/// A frame's time is that of the start of its reading, which may have taken a while.
std::chrono::nanoseconds since_boot_at(WallTime time) {
    using namespace std::chrono_literals;
    const auto age = std::clamp<std::chrono::nanoseconds>(std::chrono::system_clock::now() - time, 0s, 1min);
    return std::chrono::floor<std::chrono::milliseconds>(perfdata::proc::time_since_boot() - age);
}

}  // namespace

Recorder::Recorder(RecorderSettings settings)
    : settings_{std::move(settings)}, packer_{header_of_this_machine(settings_.interval)} {
    if (settings_.output != "-") {
        directory_.emplace(settings_.output, settings_.retention);
    }
}

void Recorder::add(const Frame& frame) {
    const std::chrono::nanoseconds since_boot = since_boot_at(frame.time);
    if (directory_ && !directory_->has_room()) {
        return;
    }
    if (directory_ && needs_new_file(frame.time, since_boot)) {
        write(packer_.take_last_batch());
        file_ = {.start = frame.time, .latest = frame.time, .started_since_boot = since_boot};
    }
    packer_.add(frame, since_boot);
    // A process's end is written at once, because that is when people look at a recording.
    const bool is_due = since_boot + settings_.interval / 2 >= flushed_at_ + settings_.flush_period;
    if (!file_ || file_->size == 0 || is_due || packer_.is_full() || !frame.ended.empty()) {
        flushed_at_ = since_boot;
        write(packer_.take_batch());
    }
    if (file_) {
        file_->latest = frame.time;
    }
}

void Recorder::finish() {
    write(packer_.take_last_batch());
    if (directory_) {
        directory_->finish();
    }
}

bool Recorder::needs_new_file(WallTime time, std::chrono::nanoseconds since_boot) const {
    if (!file_) {
        return true;
    }
    const auto span = time - std::chrono::floor<std::chrono::seconds>(file_->start);
    const auto clock_shift = (time - file_->start) - (since_boot - file_->started_since_boot);
    return span >= longest_file_span || time - file_->start >= settings_.retention.age / least_files_kept ||
           file_->size >= settings_.retention.size / least_files_kept || time < file_->latest ||
           std::chrono::abs(clock_shift) >= least_clock_shift;
}

void Recorder::write(std::string bytes) {
    if (!directory_) {
        print(bytes);
    } else if (file_ && !bytes.empty()) {
        const bool is_first = std::exchange(file_->size, file_->size + std::ssize(bytes)) == 0;
        directory_->append(std::move(bytes), is_first ? std::optional{file_->start} : std::nullopt);
    }
}

}  // namespace pdstat::recording
