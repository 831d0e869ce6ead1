// live_and_recorded VIEW FORMAT PID DIRECTORY: shows eight live samples, and records those very samples.
#include <iostream>
#include <map>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/recording/recorder.hpp"
#include "jstat_like/views/cpu/cpu.hpp"
#include "jstat_like/views/heap/heap.hpp"
#include "jstat_like/views/pauses/pauses.hpp"
#include "jstat_like/views/top/plain_table.hpp"

namespace {

using namespace pdstat;
using namespace std::chrono_literals;

class RecordingSource final : public FrameSource {
public:
    RecordingSource(std::string_view target, const std::string& directory)
        : live_{open_target(target, recording::wanted_for_recording)},
          recorder_{{directory, 1min, 1min, {24h, 1 << 30}}} {}

    std::optional<Frame> read() override { return std::nullopt; }

    void play(const Schedule& schedule, const std::function<bool(const Frame&)>& use) override {
        live_->play({.interval = 100ms, .count = schedule.count.value_or(8)}, [&](const Frame& frame) {
            recorder_.add(frame);
            return use(frame);
        });
        recorder_.finish();
    }

private:
    std::unique_ptr<FrameSource> live_;
    recording::Recorder recorder_;
};

std::unique_ptr<FrameSource> open_both(std::string_view target, const Wanted& /*wanted*/,
                                       const Replay& replay) {
    return std::make_unique<RecordingSource>(target, replay.from);
}

void show_top(const StreamOptions& options) {
    top::ProcessList processes;
    open_both(options.target, {}, options.replay)->play({.count = 2}, [&](const Frame& frame) {
        processes.update(frame);
        return true;
    });
    print(plain_table(processes, {}, options.format));
}

}  // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> words(argv + 1, argv + argc);
    const StreamOptions options{.target = words.at(2),
                                .interval = "100ms",
                                .count = "8",
                                .duration = "",
                                .format = words.at(1) == "--json" ? RowFormat::json : RowFormat::csv,
                                .replay = {.from = words.at(3)},
                                .open = open_both};
    const std::map<std::string, void (*)(const StreamOptions&)> views{
        {"cpu", show_cpu}, {"heap", show_heap}, {"pauses", show_pauses}, {"top", show_top}};
    views.at(words.at(0))(options);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
