// Any bytes are read as a recording, or refused with an Error, and what is read can be analysed.
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "jstat_like/analysis/pause_summary.hpp"
#include "jstat_like/common/output.hpp"
#include "jstat_like/common/times.hpp"
#include "jstat_like/sources/recording/continuity.hpp"
#include "jstat_like/views/top/plain_table.hpp"

namespace {

/// What was read once is written and read again without a change.
void check_round_trip(const pdstat::Sample& sample) {
    std::string line;
    pdstat::append_line(line, sample);
    const pdstat::Sample again = pdstat::LineDecoder{}.sample(line);
    if (again.key != sample.key || again.time != sample.time || again.memory.live != sample.memory.live) {
        std::abort();
    }
}

void show_recording(std::string_view bytes, bool is_filtered) try {
    using namespace pdstat::recording;
    perfdata::os::Descriptor file{::memfd_create("recording", MFD_CLOEXEC)};
    if (!pdstat::write_all(file.get(), bytes) || ::lseek(file.get(), 0, SEEK_SET) != 0) {
        std::abort();
    }
    MomentReader reader{{std::move(file), "input"}, [](std::string_view /*remark*/) {}};
    const auto odd_pids = [](const pdstat::Sample& sample) {
        return sample.key.pid % 2 != 0 ? SampleFilter::Choice::all : SampleFilter::Choice::first_only;
    };
    SampleFilter filter = is_filtered ? SampleFilter{odd_pids} : SampleFilter{};
    Continuity continuity;
    pdstat::Frame all;
    pdstat::top::ProcessList processes;
    pdstat::PauseSummary summary;
    while (auto moment = reader.next()) {
        if (!reader.add_samples(*moment, filter)) {
            continue;
        }
        std::ignore = continuity.next(*moment);
        for (const pdstat::Sample& sample : moment->frame.samples) {
            check_round_trip(sample);
            for (const pdstat::Pause& pause : sample.pauses.value_or(std::vector<pdstat::Pause>{})) {
                summary.add(pause);
            }
        }
        processes.update(moment->frame);
        absorb(moment->frame, std::move(all));
        all = std::move(moment->frame);
    }
    std::ignore = summary.percentile(0.5);
    std::ignore =
        plain_table(processes, {}, is_filtered ? pdstat::RowFormat::json : pdstat::RowFormat::table);
} catch (const perfdata::Error&) {
    return;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input{reinterpret_cast<const char*>(data), size};
    std::string packed{input};
    // Changes to compressed bytes seldom get past the checksums, so lines are compressed here.
    if (input.starts_with('{')) {
        packed.resize(::ZSTD_compressBound(size));
        packed.resize(::ZSTD_compress(packed.data(), packed.size(), data, size, 1));
    }
    show_recording(packed, size % 2 == 0);
    try {
        std::ignore =
            pdstat::parse_time_span(input.substr(0, 40), "", pdstat::WallTime{std::chrono::years{57}});
    } catch (const perfdata::Error&) {
        return 0;
    }
    return 0;
}
