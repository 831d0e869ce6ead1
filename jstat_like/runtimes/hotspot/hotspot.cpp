#include "jstat_like/runtimes/hotspot/hotspot.hpp"

#include <utility>

#include "jstat_like/runtimes/application_counters.hpp"
#include "jstat_like/runtimes/follow_pace.hpp"
#include "jstat_like/runtimes/hotspot/allocation.hpp"
#include "jstat_like/runtimes/hotspot/heap_history.hpp"
#include "jstat_like/runtimes/hotspot/heap_pools.hpp"
#include "jstat_like/runtimes/hotspot/java_names.hpp"
#include "jstat_like/runtimes/hotspot/metadata_pools.hpp"
#include "jstat_like/runtimes/hotspot/thread_roles.hpp"
#include "jstat_like/runtimes/pause_queue.hpp"
#include "jstat_like/runtimes/region_figures.hpp"
#include "perfdata/format/hotspot_names.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

/// Whether the JVM has a management bean that counts the same collections as this collector's counters.
bool has_matching_bean(const Jvm& jvm, std::size_t index) {
    // G1's bean for the pauses of its cycles came with JDK 20. CMS's counts whole cycles.
    const bool differs = (jvm.has(GcFamily::g1) && index == cycle_collector && jvm.version < 20) ||
                         (jvm.gc.name == "CMS" && index != young_collector);
    return !jvm.gc.collections.at(index).empty() && !differs;
}

/// From JDK 11 each compiler keeps one thread, and its others end when they are idle. A thread that ends
/// takes with it the CPU time that no sample has seen.
bool ends_compiler_threads(const Counters& counters, const Jvm& jvm) {
    const std::string_view options = counters.text(names::vm_arguments);
    const bool has_one_compiler =
        options.contains("-XX:TieredStopAtLevel") || options.contains("-XX:-TieredCompilation");
    return jvm.version >= 11 && counters.amount(names::most_compiler_threads) > (has_one_compiler ? 1 : 2);
}

class HotSpotRuntime final : public Runtime {
public:
    HotSpotRuntime(const Look& look, const Wanted& wanted)
        : wanted_{wanted},
          jvm_{identify_jvm(Counters{*look.region})},
          threads_{[this](auto name, auto older_threads) {
              return thread_role(jvm_.gc.family, name, older_threads);
          }} {}

    bool describe(const Look& look, Description& description, Launch& launch) override {
        const Counters counters{*look.region};
        jvm_ = identify_jvm(counters);
        return describe_jvm(look.pid, counters, jvm_, description, launch);
    }

    void read(const Look& look, Sample& sample) override {
        const Counters counters{*look.region};
        const auto initialised = counters.wall_time(names::init_done_time);
        sample.started = initialised ? initialised : counters.wall_time(names::start_time);
        if (look.pid == 0) {
            sample.uptime = counters.time(names::uptime);
        }
        if (wanted_.cpu || wanted_.memory || wanted_.pauses) {
            take_in(look, false);
        }
        if (wanted_.cpu) {
            read_cpu(counters, look, sample.cpu);
            read_stops(counters, sample);
        }
        if (wanted_.memory) {
            read_memory(counters, look, sample.memory);
        }
        if (wanted_.pauses && look.pid != 0) {
            sample.pauses = pauses_.take();
            sample.gc_shows_as_safepoints = !collectors_are_complete_ && !jvm_.has(GcFamily::epsilon);
        }
        if (wanted_.activity) {
            sample.java = java_.read(counters);
            application_.read(counters, sample.application);
        }
    }

    void follow(const Look& look) override { take_in(look, true); }

    std::vector<Pause> take_last_pauses() override { return pauses_.take(); }

    [[nodiscard]] std::optional<std::chrono::nanoseconds> follow_period() const override {
        const bool is_needed = wanted_.memory || wanted_.pauses || (wanted_.cpu && jvm_.has(GcFamily::zgc));
        return is_needed ? std::optional{pace_.period()} : std::nullopt;
    }

private:
    /// Brings the totals of stops, the pauses and the heap's history up to date.
    void take_in(const Look& look, bool is_between_samples) {
        const Counters counters{*look.region};
        const StopClocks clocks = read_stop_clocks(counters, jvm_, look);
        collectors_are_complete_ = clocks.collectors_are_complete;
        const std::int64_t safepoints_before = stops_.stops().safepoints.value_or(0);
        stops_.update(clocks, look,
                      jvm_.has(GcFamily::zgc) && counters.text(names::cause) == "Allocation Stall");
        pace_.update(look.time, stops_.stops().safepoints.value_or(0) - safepoints_before);
        // A collector records the end of a pause first, and the heap's new sizes just before the application
        // resumes. A look that falls between the two leaves the pause to the next look, which has the sizes
        // too. A sample must report the pause at once, and does so without them.
        const bool heap_is_settled =
            !stops_.is_at_safepoint() || clocks.pause_began() || has_waited_for_heap_;
        has_waited_for_heap_ = !heap_is_settled;
        if ((wanted_.memory || wanted_.pauses) && (heap_is_settled || !is_between_samples)) {
            follow_collections(counters, clocks, look, heap_is_settled);
        }
    }

    void follow_collections(const Counters& counters, const StopClocks& clocks, const Look& look,
                            bool heap_is_settled) {
        NewPauses ended = tracker_.update(counters, jvm_, clocks, look);
        history_.note(ended);
        const auto heap_after = heap_is_settled ? history_.update(counters, jvm_, clocks) : std::nullopt;
        if (ended.latest) {
            ended.pauses.back().heap_after = heap_after;
        }
        if (wanted_.memory) {
            metadata_.update(counters, clocks);
            buffer_allocation_.update(counters, clocks, ended, look);
        }
        if (wanted_.pauses) {
            if (auto others = tracker_.other_safepoints(clocks, ended, stops_.is_at_safepoint(), look)) {
                pauses_.add(std::move(*others));
            }
            for (Pause& pause : ended.pauses) {
                pauses_.add(std::move(pause));
            }
        }
    }

    void read_cpu(const Counters& counters, const Look& look, CpuTimes& cpu) {
        if (look.pid == 0) {
            // A file has only HotSpot's own counters, which leave out the workers of the other collectors.
            cpu.groups = group_counters_.read(counters, false);
            if (jvm_.has(GcFamily::serial) || jvm_.has(GcFamily::parallel) || jvm_.has(GcFamily::g1)) {
                sum_groups(cpu);
            }
            return;
        }
        threads_.update(look);
        cpu.groups = threads_.groups(expected_groups(jvm_.gc.family));
        for (auto& [name, time] : cpu.groups) {
            if (time && name == names::group::jit_compiler && ends_compiler_threads(counters, jvm_)) {
                time->bound = Bound::lower;
            }
        }
        if (has_found_collector(jvm_, threads_)) {
            sum_groups(cpu);
        }
    }

    void read_stops(const Counters& counters, Sample& sample) {
        sample.stops = stops_.stops();
        if (!jvm_.has(GcFamily::zgc)) {
            sample.stops.allocation_stalled.reset();
        }
        // Shenandoah's counters count each phase of a cycle as a collection.
        for (std::size_t index = 0; index < collector_count && !jvm_.has(GcFamily::shenandoah); ++index) {
            if (auto collections = collections_.read(counters, index, false)) {
                collections->name = collector_name(counters, jvm_, index);
                collections->in_runtime_api = has_matching_bean(jvm_, index);
                add_collections(std::move(*collections), sample.collections);
            }
        }
    }

    void read_memory(const Counters& counters, const Look& look, RuntimeMemory& memory) {
        if (look.pid != 0 && !fields_) {
            fields_ = VmFields::of_process(look.pid);
        }
        LiveSizes live;
        if (fields_) {
            const ProcessMemory process{look.pid};
            live = read_live_sizes(process.memory(), *fields_, jvm_);
            memory.allocated = thread_allocation_.read(process, *fields_, counters);
        }
        // JDK 8 counts each buffer at the size that was asked for, and its G1 often gives far less.
        const bool counts_buffers =
            !jvm_.has(GcFamily::shenandoah) && (!jvm_.has(GcFamily::g1) || jvm_.version > 8);
        if (!memory.allocated && counts_buffers) {
            memory.allocated = buffer_allocation_.total();
        }
        read_heap_pools(counters, jvm_, live, memory);
        metadata_.read(counters, live, memory);
        history_.report(memory);
    }

    Wanted wanted_;
    Jvm jvm_;

    ThreadGroupMeter threads_;
    GroupCounters group_counters_;
    StopMeter stops_;
    CollectionCounters collections_;
    bool collectors_are_complete_ = false;

    FollowPace pace_;
    PauseTracker tracker_;
    PauseQueue pauses_;
    bool has_waited_for_heap_ = false;

    std::optional<VmFields> fields_;
    HeapHistory history_;
    MetadataPools metadata_;
    ThreadAllocation thread_allocation_;
    BufferAllocation buffer_allocation_;

    JavaCounters java_;
    ApplicationCounters application_;
};

}  // namespace

std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted) {
    return look.region != nullptr ? std::make_unique<HotSpotRuntime>(look, wanted) : nullptr;
}

}  // namespace pdstat::hotspot
