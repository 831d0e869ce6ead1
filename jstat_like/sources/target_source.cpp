// The one process, or region file, that a command names.
#include <fmt/format.h>

#include <utility>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/guard.hpp"
#include "jstat_like/sources/open.hpp"
#include "jstat_like/sources/pacer.hpp"
#include "jstat_like/sources/process_probe.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"

namespace pdstat {
namespace {

Frame frame_of(Sample sample) {
    Frame frame{.time = sample.time};
    frame.samples.push_back(std::move(sample));
    return frame;
}

class ProcessSource final : public FrameSource {
public:
    ProcessSource(pid_t pid, const Wanted& wanted)
        : name_{message_name(pid)}, probe_{guarded([&] { return ProcessProbe::attach(pid, wanted); })} {}

    std::optional<Frame> read() override {
        if (!probe_) {
            return std::nullopt;
        }
        host_.begin_frame();
        try {
            Frame frame = frame_of(guarded([this] { return probe_->sample(host_); }));
            if (const auto before = std::exchange(key_, frame.samples.front().key);
                before && before != key_) {
                frame.ended.push_back({*before});
            }
            if (const perfdata::Snapshot* region = probe_->region()) {
                warnings_.check(*region);
            }
            return frame;
        } catch (const perfdata::Error& error) {
            if (!key_ || !is_end_of_target(error)) {
                throw;
            }
            return last_frame(error);
        }
    }

    [[nodiscard]] bool has_ended() const override { return !probe_; }

    Clock::time_point follow() override {
        if (probe_ && probe_->follow_due() <= Clock::now()) {
            guarded([this] { probe_->follow(); });
        }
        return probe_ ? probe_->follow_due() : Clock::time_point::max();
    }

    int end_descriptor() override {
        if (!end_ && key_) {
            end_ = watch_for_end(key_->pid);
        }
        return end_.get();
    }

private:
    template <typename Reading>
    std::invoke_result_t<Reading> guarded(Reading reading) const try {
        const HangAlarm alarm{name_};
        return reading();
    } catch (const perfdata::Error& error) {
        throw perfdata::Error{error.code(), fmt::format("{}: {}", name_, error.what())};
    }

    Frame last_frame(const perfdata::Error& error) {
        const Ended ended = guarded([this] { return std::exchange(probe_, nullptr)->ending(host_); });
        const bool has_ended = error.code() == perfdata::Errc::no_such_process;
        report(fmt::format("{}{}", error.what(), has_ended ? oom_remark(ended.oom_killed) : ""));
        return {.time = std::chrono::system_clock::now(), .ended = {ended}};
    }

    std::string name_;
    std::unique_ptr<ProcessProbe> probe_;
    HostReadings host_;
    RegionWarnings warnings_;
    std::optional<ProcessKey> key_;
    perfdata::os::Descriptor end_;
};

/// Only what was published is known.
class FileSource final : public FrameSource {
public:
    FileSource(const Vmid& path, const Wanted& wanted) : wanted_{wanted}, stream_{path} {}

    std::optional<Frame> read() override {
        const Look look{
            .region = &stream_.sample(), .time = Clock::now(), .wall_time = std::chrono::system_clock::now()};
        Sample sample{.key = {.program = static_cast<std::uint32_t>(region_birthmark(*look.region))},
                      .time = look.wall_time};
        if (!program_ || key_ != sample.key) {
            key_ = sample.key;
            program_.emplace(recognise_runtime(look, wanted_), wanted_);
        }
        program_->read(look, "", sample);
        return frame_of(std::move(sample));
    }

private:
    Wanted wanted_;
    RegionStream stream_;
    ProcessKey key_;
    std::optional<Program> program_;
};

}  // namespace

std::unique_ptr<FrameSource> open_target(std::string_view word, const Wanted& wanted) {
    const Vmid target = resolve_target(word);
    if (const auto* pid = std::get_if<pid_t>(&target)) {
        return std::make_unique<ProcessSource>(perfdata::proc::process_of(*pid), wanted);
    }
    return std::make_unique<FileSource>(target, wanted);
}

}  // namespace pdstat
