#include "jstat_like/runtimes/hotspot/heap_history.hpp"

#include <algorithm>
#include <utility>

#include "jstat_like/runtimes/space_sizes.hpp"

namespace pdstat::hotspot {
namespace {

namespace names = perfdata::names;

/// Later than this after a pause, large objects may have gone straight into the old generation.
constexpr std::chrono::milliseconds prompt_look{200};

bool empties_eden_in_pauses(const Jvm& jvm) {
    return jvm.has(GcFamily::serial) || jvm.has(GcFamily::parallel) || jvm.has(GcFamily::cms) ||
           jvm.has(GcFamily::g1);
}

bool is_full_collection(const Jvm& jvm, CollectorIndex index) {
    return index == full_collector && !jvm.counts_cycles_as_full();
}

/// How many markings G1 has finished. Each has two pauses, of which the first, the remark, finishes it.
std::int64_t count_remarks(const StopClocks& clocks) {
    return (clocks.collectors[cycle_collector].value_or(CollectorTimes{}).finished + 1) / 2;
}

Bytes used_in(const Counters& counters, const names::AreaNames& space) {
    return counters.size(space.used).value_or(0);
}

/// The bytes in use when that collector's latest pause ended, from the counters as they are now.
MaybeFigure<Bytes> in_use_after(const Counters& counters, const Jvm& jvm, const StopClocks& clocks,
                                CollectorIndex index) {
    const auto old = sizes_of(counters, names::old_space);
    const auto& clock = clocks.collectors.at(index);
    if (!old || !clock) {
        return std::nullopt;
    }
    const Bytes outside_eden =
        old->used + used_in(counters, names::survivor0) + used_in(counters, names::survivor1);
    const Bytes all = outside_eden + used_in(counters, names::eden);
    const bool is_g1 = jvm.has(GcFamily::g1);
    if (!has_fresh_heap_counters(counters, jvm)) {
        return Figure{all};
    }
    // Eden has been filling since the pause, so its counter is left out. The pause left it empty, unless that
    // was part of a concurrent cycle or the survivors did not fit into the old generation.
    const bool overflows = !is_g1 && index == full_collector && old->max && old->used >= *old->max / 100 * 98;
    if (overflows || (index != young_collector && !is_full_collection(jvm, index))) {
        return Figure{all, Bound::upper};
    }
    const bool may_have_grown =
        clocks.now - clock->last_exit > prompt_look || (!is_g1 && clocks.pause_began());
    return Figure{outside_eden, may_have_grown ? Bound::upper : Bound::exact};
}

}  // namespace

void HeapHistory::note(const NewPauses& ended) {
    for (std::size_t index = 0; index < collector_count; ++index) {
        noted_.counts.at(index) += ended.counts.at(index);
    }
    noted_.latest = ended.latest ? ended.latest : noted_.latest;
}

MaybeFigure<Bytes> HeapHistory::update(const Counters& counters, const Jvm& jvm, const StopClocks& clocks) {
    const NewPauses ended = std::exchange(noted_, {});
    if (!empties_eden_in_pauses(jvm)) {
        update_concurrent(counters, jvm, clocks);
        return std::nullopt;
    }
    has_collected_ = std::ranges::any_of(clocks.collectors,
                                         [](const auto& clock) { return clock && clock->finished > 0; });
    if (!std::exchange(has_begun_, true)) {
        begin(counters, jvm, clocks);
    }
    const auto old = counters.size(names::old_space.used);
    // CMS frees while the application runs, and G1 on JDK 8 in a pause that it does not count.
    const bool may_have_freed_since = old < old_used_ && ended.latest == young_collector &&
                                      (jvm.has(GcFamily::cms) || !clocks.collectors_are_complete);
    if (ended.counts[young_collector] > 0 && ended.counts[full_collector] == 0 && promoted_ && old &&
        old_used_) {
        promoted_->value = plus_any<Bytes>(promoted_->value, std::max<Bytes>(*old - *old_used_, 0))
                               .value_or(promoted_->value);
    }
    if (!clocks.pause_began() || ended.latest) {
        old_used_ = old;
    }
    const auto in_use = ended.latest ? in_use_after(counters, jvm, clocks, *ended.latest) : std::nullopt;
    if (in_use && ended.latest) {
        take_collection(jvm, clocks, *ended.latest, *in_use);
        // The sizes after a full collection were missed. The young one that followed has only added to them.
        if (ended.counts[full_collector] > 0 && ended.latest == young_collector &&
            is_full_collection(jvm, full_collector)) {
            take_live({in_use->value, Bound::upper});
        }
    }
    return may_have_freed_since ? std::nullopt : in_use;
}

void HeapHistory::begin(const Counters& counters, const Jvm& jvm, const StopClocks& clocks) {
    const CollectorTimes young = clocks.collectors[young_collector].value_or(CollectorTimes{});
    const CollectorTimes full = clocks.collectors[full_collector].value_or(CollectorTimes{});
    remarks_ = count_remarks(clocks);
    // Until the old generation has been collected, all that was promoted is still in it.
    const bool is_complete = full.finished == 0 && remarks_ == 0;
    promoted_ = {is_complete && young.finished > 0 ? used_in(counters, names::old_space) : 0,
                 is_complete ? Bound::estimate : Bound::lower};
    const CollectorIndex latest = full.last_exit > young.last_exit ? full_collector : young_collector;
    if (const auto in_use =
            young.finished + full.finished > 0 ? in_use_after(counters, jvm, clocks, latest) : std::nullopt) {
        take_collection(jvm, clocks, latest, *in_use);
    }
}

void HeapHistory::take_collection(const Jvm& jvm, const StopClocks& clocks, CollectorIndex index,
                                  Figure<Bytes> in_use) {
    if (index == young_collector || is_full_collection(jvm, index)) {
        after_gc_ = in_use;
    }
    if (is_full_collection(jvm, index)) {
        take_live(in_use);
    }
    if (!jvm.has(GcFamily::g1)) {
        return;
    }
    // G1 frees the garbage that a marking found over the next several collections. So the least use between
    // two remarks is the nearest that its counters come to the live set.
    const std::int64_t remarks = count_remarks(clocks);
    if (std::exchange(remarks_, remarks) != remarks) {
        if (const auto least = std::exchange(least_since_remark_, in_use.value)) {
            take_live({*least, Bound::upper});
        }
    } else if (least_since_remark_) {
        least_since_remark_ = std::min(*least_since_remark_, in_use.value);
    }
}

/// The application allocates while a cycle frees, and ZGC sets its counters before it has freed all. So the
/// use that the counters show at a cycle's end is only an upper bound on what survived.
void HeapHistory::update_concurrent(const Counters& counters, const Jvm& jvm, const StopClocks& clocks) {
    constexpr std::int64_t pauses_in_a_cycle = 3;
    std::int64_t steps = 0;  // ZGC's pauses, or the phases of Shenandoah's cycles
    bool cycle_has_ended = counters.text(names::cause) == "No GC";
    if (jvm.has(GcFamily::shenandoah)) {
        steps = counters.amount(names::collectors[full_collector].invocations).value_or(0);
    } else if (jvm.has(GcFamily::zgc)) {
        for (const auto& collector : clocks.collectors) {
            steps += collector ? collector->finished : 0;
        }
        cycle_has_ended = cycle_has_ended || steps % pauses_in_a_cycle == 0;
    }
    // If the cycles follow each other so closely that no look sees one end, any moment is as good as an end.
    const bool is_overdue = steps - cycle_steps_ > 8 * pauses_in_a_cycle;
    if (steps != cycle_steps_ && (cycle_has_ended || is_overdue)) {
        cycle_steps_ = steps;
        after_gc_ = {used_in(counters, names::eden) + used_in(counters, names::old_space), Bound::upper};
    }
}

void HeapHistory::take_live(Figure<Bytes> live) {
    live_ = live;
    ++live_readings_;
}

void HeapHistory::report(RuntimeMemory& memory) const {
    memory.heap.used_after_gc = after_gc_;
    memory.live = live_;
    memory.live_readings = live_readings_;
    memory.promoted = promoted_;
    if (!has_collected_ && !after_gc_) {
        // Before the first collection, the counters hold what they were made with.
        for (MemoryPool& pool : memory.pools) {
            pool.use.used_after_gc.reset();
        }
    }
}

}  // namespace pdstat::hotspot
