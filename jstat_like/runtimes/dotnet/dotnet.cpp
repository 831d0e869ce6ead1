#include "jstat_like/runtimes/dotnet/dotnet.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <thread>
#include <utility>

#include "jstat_like/runtimes/dotnet/collector_clock.hpp"
#include "jstat_like/runtimes/dotnet/entry_assembly.hpp"
#include "jstat_like/runtimes/dotnet/gc_totals.hpp"
#include "jstat_like/runtimes/dotnet/pause_log.hpp"
#include "jstat_like/runtimes/dotnet/runtime_module.hpp"
#include "jstat_like/runtimes/dotnet/runtime_threads.hpp"
#include "jstat_like/runtimes/follow_pace.hpp"
#include "jstat_like/runtimes/launch_names.hpp"
#include "jstat_like/runtimes/unsupported.hpp"
#include "perfdata/finder/elf_symbols.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat::dotnet {
namespace {

using namespace std::chrono_literals;

/// The first version that keeps a pause total, and the first whose collector we do not know.
constexpr Version oldest_version{6, 0, 25}, too_new_version{11, 0, 0};
/// An application can rename the finalizer thread, so a process of this age is read even without one.
constexpr auto longest_start = 10s;
/// The collector takes well under this long to write a record.
constexpr auto record_wait = 100us;
constexpr int most_record_waits = 20;
/// A busy process collects a hundred times a second.
constexpr auto shortest_follow_period = 2500us;

std::string text_of(const Version& version) {
    return fmt::format("{}.{}.{}", version.major, version.minor, version.patch);
}

/// False if the process has no memory left, as when it is ending. Throws Untraceable.
bool has_memory(const ProcessMemory& process, std::uint64_t module) {
    char byte = 0;
    const bool is_read = process.gather(std::array{piece_for(module, byte)});
    if (!is_read && errno == EPERM) {
        throw Untraceable{
            "permission denied: reading .NET needs ptrace rights; run as root with CAP_SYS_PTRACE, or as its "
            "user with kernel.yama.ptrace_scope=0"};
    }
    return is_read;
}

class DotnetRuntime final : public Runtime {
public:
    DotnetRuntime(const Wanted& wanted, std::uint64_t base, std::uint64_t globals,
                  std::optional<Version> version)
        : wanted_{wanted}, base_{base}, globals_{globals}, version_{version} {}

    bool describe(const Look& look, Description& description, Launch& launch) override {
        name_by_entry_assembly(
            executable_path(look.pid),
            wanted_.names ? launch.command_line : perfdata::proc::read_command_line(look.pid), description,
            launch);
        description.platform = Platform::dotnet;
        description.product = ".NET";
        description.runtime = version_ ? fmt::format(".NET {}", version_->major) : ".NET";
        description.version = version_ ? text_of(*version_) : "";
        if (!has_collector(look.pid)) {
            return false;
        }
        description.collector = threads_.server_heaps > 0 ? "Server" : "Workstation";
        return true;
    }

    void read(const Look& look, Sample& sample) override {
        if (!(wanted_.cpu || wanted_.memory || wanted_.pauses)) {
            return;
        }
        groups_.update(look);
        const bool is_starting = !has_collector(look.pid) && look.uptime < longest_start;
        if (const auto state = is_starting ? std::nullopt : read_whole_state(look)) {
            report(look, *state, sample);
        }
        if (wanted_.pauses) {
            sample.pauses = pauses_.take();
        }
    }

    void follow(const Look& look) override {
        if (const auto state = read_state(look, false)) {
            note_pauses(look, *state);
        }
    }

    [[nodiscard]] std::vector<Pause> take_last_pauses() override { return pauses_.take(); }

    [[nodiscard]] std::optional<std::chrono::nanoseconds> follow_period() const override {
        return wanted_.pauses && reader_ ? std::optional{pace_.period()} : std::nullopt;
    }

private:
    /// False while the runtime is starting.
    bool has_collector(pid_t pid) {
        if (!threads_.has_finalizer && !reader_) {
            threads_ = read_startup_threads(pid);
        }
        return threads_.has_finalizer || reader_;
    }

    /// Waits briefly while the collector is writing its record of a collection, which has the sizes.
    std::optional<GcState> read_whole_state(const Look& look) {
        std::optional<GcState> state = read_state(look, wanted_.memory);
        for (int waits = 0;
             wanted_.memory && state && state->is_writing_record() && waits < most_record_waits; ++waits) {
            std::this_thread::sleep_for(record_wait);
            state = read_state(look, true);
        }
        return state;
    }

    std::optional<GcState> read_state(const Look& look, bool with_allocated) {
        const ProcessMemory process{look.pid};
        if (!reader_) {
            if (auto addresses =
                    find_gc_addresses(process.memory(), base_, globals_, threads_.server_heaps)) {
                reader_.emplace(*std::move(addresses));
                clock_.emplace(look.pid);
            }
        }
        const auto gather = [&](auto pieces) { return process.gather(pieces); };
        auto state = reader_ ? reader_->read(gather, with_allocated) : std::nullopt;
        if (!state && has_memory(process, base_) && !reader_) {
            throw Unsupported{"its .NET collector has not started, or is not one that pdstat recognises"};
        }
        if (state && look.uptime && state->pause_total > *look.uptime + longest_start) {
            throw Unsupported{"its .NET collector claims to have paused for longer than the process has run"};
        }
        return state;
    }

    [[nodiscard]] std::optional<Microseconds> now(const Look& look, const GcState& state) const {
        return clock_ ? clock_->at(look, state) : std::nullopt;
    }

    void report(const Look& look, const GcState& state, Sample& sample) {
        sample.stops = totals_.stops(state, now(look, state));
        sample.collections = totals_.collections(state);
        if (wanted_.cpu) {
            report_cpu(sample);
        }
        if (wanted_.memory) {
            sample.memory = totals_.memory(state);
        }
        if (wanted_.pauses) {
            note_pauses(look, state);
        }
    }

    void note_pauses(const Look& look, const GcState& state) {
        pace_.update(look.time, pauses_.observe(state, look.wall_time, now(look, state)));
    }

    void report_cpu(Sample& sample) {
        const bool is_server = threads_.server_heaps > 0;
        sample.cpu.groups = groups_.groups({});
        for (auto& [name, time] : sample.cpu.groups) {
            // All but Server GC's threads end when they are idle, and may have done so before we looked.
            if (time && (!is_server || name == perfdata::names::group::jit_compiler)) {
                time->bound = Bound::lower;
            }
        }
        if (!is_server && sample.stops.paused && sample.cpu.process) {
            // Workstation GC collects on the application thread that asked for memory, so no thread's clock
            // shows that work apart. It takes no longer than the pauses, nor than the process has used.
            const Seconds paused =
                sample.stops.paused->value - std::exchange(paused_before_, sample.stops.paused->value);
            const Seconds used = *sample.cpu.process - std::exchange(used_before_, *sample.cpu.process);
            mutator_cpu_ += std::max(std::min(paused, used), Seconds{});
            sample.cpu.groups.push_back(
                {std::string{perfdata::names::group::mutator}, Figure{mutator_cpu_, Bound::estimate}});
        }
        sum_groups(sample.cpu);
    }

    Wanted wanted_;
    std::uint64_t base_, globals_;
    std::optional<Version> version_;
    StartupThreads threads_;
    std::optional<GcStateReader> reader_;
    std::optional<CollectorClock> clock_;
    GcTotals totals_;
    PauseLog pauses_;
    FollowPace pace_{shortest_follow_period};
    Seconds mutator_cpu_{}, paused_before_{}, used_before_{};
    ThreadGroupMeter groups_{
        [](std::string_view name, auto /*older_threads*/) { return role_of_thread(name); }};
};

}  // namespace

std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted) {
    const auto module = look.region == nullptr ? find_runtime_module(look.pid) : std::nullopt;
    if (!module) {
        return nullptr;
    }
#ifndef __x86_64__
    throw Unsupported{"it runs .NET, which pdstat reads only on x86-64"};
#endif
    const ProcessMemory process{look.pid};
    const perfdata::finder::Memory memory = process.memory();
    const auto symbols =
        has_memory(process, *module) ? perfdata::finder::ExportedSymbols::at(memory, *module) : std::nullopt;
    if (!symbols) {
        return nullptr;
    }
    const auto globals = symbols->address_of("g_dacTable");
    const auto version = read_version(memory, *module);
    if (version && (*version < oldest_version || *version >= too_new_version)) {
        throw Unsupported{fmt::format("it runs .NET {}, and pdstat reads 6.0.25 to 10", text_of(*version))};
    }
    if (!globals) {
        throw Unsupported{
            "it runs .NET without CoreCLR, as NativeAOT programs do, and pdstat reads only CoreCLR"};
    }
    return std::make_unique<DotnetRuntime>(wanted, *module, *globals, version);
}

}  // namespace pdstat::dotnet
