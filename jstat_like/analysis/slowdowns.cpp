#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "jstat_like/analysis/container_fit.hpp"
#include "jstat_like/analysis/findings.hpp"
#include "jstat_like/analysis/remedies.hpp"
#include "jstat_like/analysis/thresholds.hpp"

namespace pdstat {
namespace {

/// Applies each rule to one period. The rules about causes come first, because the collecting that they
/// explain is not held against the heap's size or the number of GC threads.
class SlowdownRules {
public:
    SlowdownRules(const Observation& observation, const Period& period)
        : sample_{&observation.latest()}, period_{&period} {
        for (const auto& [label, total] : std::views::zip(observation.labels(), period.pauses)) {
            (label.kind == PauseKind::gc ? collector_ : other_stops_) += total;
            if (label.kind == PauseKind::gc) {
                by_trigger_[trigger_of(label.cause)] += total;
                dotnet_full_ += is_dotnet_full_collection(label.collector) ? total : PauseTotal{};
            }
        }
    }

    std::vector<Finding> apply(const HeapAdvice& advice) && {
        infer_dotnet_trigger();
        judge_trigger(Trigger::explicit_call, "explicit_gc",
                      "The program asks for much of the collecting itself.");
        judge_trigger(Trigger::humongous, "humongous", "Very large objects set off much of the collecting.");
        judge_trigger(Trigger::metaspace, "metaspace", "Loading classes sets off much of the collecting.");
        judge_heap_size(advice);
        judge_gc_threads();
        judge_pause_lengths();
        judge_safepoints();
        judge_quota();
        judge_neighbours();
        return std::move(findings_);
    }

private:
    using enum Evidence::Unit;

    /// Adds evidence to the latest finding.
    template <typename Value>
    void show(std::string_view key, std::string_view label, Evidence::Unit unit,
              const MaybeFigure<Value>& figure) {
        add_evidence(findings_.back().evidence, key, label, unit, figure);
    }
    void show(std::string_view key, std::string_view label, Evidence::Unit unit, double value,
              Bound bound = Bound::exact) {
        show(key, label, unit, MaybeFigure<double>{{value, bound}});
    }

    /// The mean, or zero if the truth may be less.
    static double at_least(const TimeMean& mean) {
        const auto figure = mean.figure();
        return figure && figure->bound != Bound::upper ? figure->value : 0;
    }

    /// The share of its throughput that GC costs the process.
    [[nodiscard]] double gc_cost() const {
        const bool is_busy = period_->gc_cores.or_zero() >= threshold::least_gc_cores;
        return std::max(at_least(period_->paused), is_busy ? value_of(period_->gc_share()).value_or(0) : 0);
    }

    [[nodiscard]] bool heap_is_full() const {
        const auto live = period_->live();
        const auto& max = sample_->memory.heap.max;
        return live && max &&
               static_cast<double>(live->value) >= threshold::full_heap * static_cast<double>(*max) &&
               (live->bound == Bound::exact ||
                period_->whole_collections >= threshold::confirming_collections);
    }

    /// .NET does not record why it collects. But it collects all of a roomy heap again and again only when
    /// the program asks it to, or when large objects come and go.
    void infer_dotnet_trigger() {
        const auto allocated = period_->allocated_per_second.figure();
        if (sample_->description.platform != Platform::dotnet || !allocated || heap_is_full() ||
            2 * dotnet_full_.count < collector_.count ||
            period_->whole_collections < threshold::cause_pauses) {
            return;
        }
        const double allocated_between =
            allocated->value * period_->elapsed.count() / static_cast<double>(dotnet_full_.count);
        const bool is_by_large_objects = 2 * period_->large_space_changes >= period_->whole_collections;
        if (is_by_large_objects || allocated_between < threshold::least_dotnet_budget / 2) {
            by_trigger_[is_by_large_objects ? Trigger::humongous : Trigger::explicit_call] = dotnet_full_;
            by_trigger_[Trigger::other].time = collector_.time - dotnet_full_.time;
            by_trigger_.erase(Trigger::unknown);
        }
    }

    void judge_trigger(Trigger trigger, std::string_view id, std::string_view summary) {
        const PauseTotal caused = by_trigger_[trigger];
        const Seconds unknown = by_trigger_[Trigger::unknown].time;
        const bool is_loading = trigger == Trigger::metaspace && period_->begin_age < threshold::warm_up;
        if (caused.count < (is_loading ? threshold::warm_up_metaspace_pauses : threshold::cause_pauses) ||
            caused.time < (collector_.time - unknown) * threshold::cause_share ||
            caused.time < collector_.time * threshold::cause_share_of_all ||
            collector_.time < period_->elapsed * threshold::cause_time) {
            return;
        }
        const double part = caused.time / (collector_.time - unknown);
        unexplained_ = std::max(unexplained_ - part, 0.0);
        findings_.push_back({.id = id,
                             .summary = std::string{summary},
                             .remedy = remedy_for_trigger(trigger, *sample_),
                             .cost = gc_cost() * part});
        Bound bound = unknown > Seconds{} ? Bound::lower : Bound::exact;
        bound = traits_of(sample_->description).tells_causes ? bound : Bound::estimate;
        show("pauses", "pauses with this cause", count, static_cast<double>(caused.count), bound);
        show("cause_ratio", "their share of pause time", share, caused.time / collector_.time, bound);
        show("pause_ratio", "time paused", share, period_->paused.figure());
        show("gc_cpu_ratio", "GC's share of CPU", share, period_->gc_share());
    }

    [[nodiscard]] std::string larger_heap(const HeapAdvice& advice) const {
        const Bytes now = asked_max_heap(*sample_).value_or(0);
        const double roomy =
            static_cast<double>(value_of(period_->live()).value_or(0)) * threshold::roomy_heap_per_live;
        const Bytes wanted = advice.wanted_heap > now
                                 ? advice.wanted_heap.value_or(0)
                                 : whole_mebibytes(std::max(roomy, 2.0 * static_cast<double>(now)));
        const std::string setting = fixed_heap_setting(sample_->description, wanted);
        const ContainerFit container{sample_->description, *period_};
        return wanted <= container.largest_heap().value_or(wanted)
                   ? fmt::format("Set {}.", setting)
                   : fmt::format("Raise the container's memory limit to {}, and set {}.",
                                 size_in_words(container.limit_needed_by(wanted)), setting);
    }

    void judge_heap_size(const HeapAdvice& advice) {
        const auto gc_share = period_->gc_share();
        const bool stalls = at_least(period_->allocation_stalled) >= threshold::stalled_share;
        const bool is_crowded = gc_share && gc_share->value * unexplained_ >= threshold::large_gc_share &&
                                at_least(period_->gc_cores) >= threshold::least_gc_cores && heap_is_full();
        if (!stalls && !is_crowded) {
            return;
        }
        findings_.push_back(
            {.id = "heap_too_small",
             .summary = stalls
                            ? "The heap fills before the collector can free it, so allocation has to wait."
                            : "What is alive nearly fills the heap, so the collector runs again and again.",
             .remedy = larger_heap(advice),
             .cost = std::max(gc_cost() * unexplained_, period_->allocation_stalled.or_zero())});
        show("gc_cpu_ratio", "GC's share of CPU", share, gc_share);
        show("allocation_stalled_ratio", "time stalled", share,
             stalls ? period_->allocation_stalled.figure() : std::nullopt);
        show("live_bytes", "live set", bytes, period_->live());
        show("max_bytes", "heap's maximum", bytes, figure_of(sample_->memory.heap.max));
        show("whole_collections", "collections of the whole heap", count,
             static_cast<double>(period_->whole_collections), Bound::lower);
    }

    void judge_gc_threads() {
        // Waiting for a CPU lengthens pauses too, and more threads would not help with that.
        const double paused = std::min(at_least(period_->paused), period_->gc_cores.or_zero()) * unexplained_;
        const double limit = sample_->scheduling.limit.value_or(1);
        if (!traits_of(sample_->description).pauses_on_one_thread || limit < threshold::several_cores ||
            paused < threshold::single_thread_pauses) {
            return;
        }
        findings_.push_back({.id = "single_threaded_gc",
                             .summary = "The collector works on one core while the others stand idle.",
                             .remedy = remedy_for_one_gc_thread(sample_->description),
                             .cost = paused * (1 - 1 / limit)});
        show("pause_ratio", "time paused", share, period_->paused.figure());
        show("cpu_limit", "cores that it may use", cores, limit);
    }

    void judge_pause_lengths() {
        const bool is_gc = collector_.longest.at_least().value >= other_stops_.longest.at_least().value;
        const PauseTotal& stops = is_gc ? collector_ : other_stops_;
        const Figure<Seconds> longest = stops.longest.at_least();
        if (longest.value < threshold::long_pause) {
            return;
        }
        findings_.push_back({.id = "long_pauses",
                             .summary = is_gc ? "Single collections stop the program for long."
                                              : "Single safepoints stop the program for long.",
                             .remedy = is_gc
                                           ? remedy_for_long_pauses(sample_->description, sample_->scheduling)
                                           : remedy_for_other_stops(),
                             .gravity = Gravity::symptom,
                             .cost = longest.value.count()});
        show("longest_seconds", "longest", seconds, MaybeFigure<Seconds>{longest});
        show("mean_seconds", "mean", seconds, (stops.time / stops.count).count(), stops.bound);
        show("pauses", "pauses", count, static_cast<double>(stops.count));
    }

    void judge_safepoints() {
        const double stopped = period_->stopped.or_zero();
        const double reaching = period_->reaching_safepoints.or_zero();
        const double rate = period_->safepoints_per_second.or_zero();
        const double least = std::max(stopped * threshold::most_of_stops, threshold::slow_stop_share);
        // The collector's time may be an upper bound, which can only make the rest seem less.
        const auto paused = period_->paused.figure();
        const double others =
            paused && paused->bound != Bound::lower ? stopped - reaching - paused->value : 0;
        const double running = period_->cores.or_zero() / (period_->cores.or_zero() + denied_cores());
        const Seconds slow = 1 - running >= threshold::throttled_share ? threshold::slow_arrival_without_cpu
                                                                       : threshold::slow_arrival;
        if (rate > 0 && reaching >= least && Seconds{reaching / rate} >= slow) {
            findings_.push_back({.id = "slow_safepoints",
                                 .summary = "Stops are mostly spent waiting for the last thread to stop.",
                                 .remedy = remedy_for_slow_arrival(sample_->description),
                                 .cost = reaching});
            show("reaching_ratio", "time waiting for threads", share, reaching);
            show("mean_reaching_seconds", "mean wait", seconds, reaching / rate);
        } else if (rate > 0 && others >= least) {
            findings_.push_back({.id = "slow_safepoints",
                                 .summary = "Most of the stopped time is not the collector's.",
                                 .remedy = remedy_for_other_stops(),
                                 .cost = others});
            show("other_stops_ratio", "time in other stops", share, others);
            show("safepoints_per_second", "safepoints a second", count, rate);
        } else {
            return;
        }
        show("stopped_ratio", "time stopped", share, period_->stopped.figure());
    }

    [[nodiscard]] double denied_cores() const {
        return std::max(period_->starved_cores.or_zero(), period_->throttled_cores.or_zero());
    }

    void judge_quota() {
        const double held = period_->throttled_cores.or_zero();
        const double wanted = held + period_->cores.or_zero();
        // The quota is the cgroup's, and may run out while this process rests.
        const double limit = sample_->scheduling.limit.value_or(0);
        const bool takes_part = std::max(period_->cores.or_zero(), period_->starved_cores.or_zero()) >=
                                limit * threshold::throttled_share;
        if (at_least(period_->throttled) < threshold::throttled_periods ||
            !(held > wanted * threshold::throttled_share) || !takes_part) {
            return;
        }
        findings_.push_back({.id = "cpu_throttled",
                             .summary = "Its CPU quota runs out, and the kernel then holds it back.",
                             .remedy = fmt::format(
                                 "Raise the container's CPU limit to {} cores (docker --cpus, limits.cpu in "
                                 "Kubernetes, CPUQuota in systemd), or remove it.",
                                 std::ceil((limit + held) * 1.25 * 2) / 2),
                             .cost = held / wanted});
        show("throttled_ratio", "periods in which the quota ran out", share, period_->throttled.figure());
        show("throttled_cores", "cores held back", cores, period_->throttled_cores.figure());
        show("cores", "cores used", cores, period_->cores.figure());
        show("cpu_limit", "quota", cores, limit);
    }

    void judge_neighbours() {
        // A thread that its quota holds back is waiting too.
        const double starved = at_least(period_->starved_cores) - period_->throttled_cores.or_zero();
        const double lost = starved / (starved + period_->cores.or_zero());
        if (starved < threshold::least_starved_cores || lost < threshold::starved_share) {
            return;
        }
        findings_.push_back(
            {.id = "cpu_starved",
             .summary = "Other processes take the CPU that it is waiting for.",
             .remedy = "Give it a greater CPU weight (requests.cpu in Kubernetes, docker "
                       "--cpu-shares, CPUWeight in systemd, or nice), or move its neighbours away. If "
                       "`vmstat` shows stolen time (st), they are other virtual machines, and only moving "
                       "helps.",
             .cost = lost});
        show("starved_cores", "cores waited for", cores, period_->starved_cores.figure());
        show("cores", "cores used", cores, period_->cores.figure());
    }

    const Sample* sample_;
    const Period* period_;
    PauseTotal collector_, other_stops_, dotnet_full_;
    std::map<Trigger, PauseTotal> by_trigger_;
    /// The share of the collecting that no finding about a cause accounts for.
    double unexplained_ = 1;
    std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> slowdowns_in(const Observation& observation, const Period& period,
                                  const HeapAdvice& advice) {
    return SlowdownRules{observation, period}.apply(advice);
}

}  // namespace pdstat
