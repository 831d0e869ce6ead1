#include "jstat_like/views/serve/process_series.hpp"

#include <fmt/format.h>

namespace pdstat::serve {

/// Writes the series of one process. What is unknown gets none, and a bound or an estimate gets a companion.
class SeriesWriter {
public:
    SeriesWriter(std::string_view labels, const MetricSet& metrics)
        : labels_{labels}, bound_info_{metrics.bound_info.family.get()} {}

    template <typename Value>
    void operator()(const Metric& metric, const Value& value, std::string_view key = {}) const {
        if (metric.family) {
            metric.family->add({labels_, metric.has_no_key ? "" : key, metric.suffix}, value);
        }
    }

    template <typename Value>
    void operator()(const Metric& metric, const MaybeFigure<Value>& figure, std::string_view key = {}) const {
        if (figure && (figure->bound == Bound::exact || !metric.is_exact_or_absent)) {
            (*this)(metric, figure->value, key);
            mark(metric, figure->bound, key);
        }
    }

    void mark(const Metric& metric, Bound bound, std::string_view key = {}) const {
        if (metric.family && bound != Bound::exact) {
            bound_info_->add({labels_, fmt::format(R"({},metric="{}",bound="{}")", key, metric.family->name(),
                                                   word_for(bound))},
                             std::int64_t{1});
        }
    }

private:
    std::string_view labels_;
    Family* bound_info_;
};

namespace {

void add_memory_use(const MemoryUse& use, const MetricSet::Memory& metrics, std::string_view key,
                    const SeriesWriter& out) {
    out(metrics.used, use.used, key);
    out(metrics.committed, use.committed, key);
    out(metrics.max, use.max, key);
    out(metrics.used_after_gc, use.used_after_gc, key);
}

void add_runtime_memory(const RuntimeMemory& memory, const MetricSet& metrics, const SeriesWriter& out) {
    add_memory_use(memory.heap, metrics.area, R"(,area="heap")", out);
    add_memory_use(memory.non_heap, metrics.area, R"(,area="nonheap")", out);
    for (const MemoryPool& pool : memory.pools) {
        add_memory_use(pool.use, metrics.pool, key_label(metrics.pool_label, pool.name), out);
    }
    out(metrics.live, memory.live);
    if (memory.live) {
        out(metrics.live_readings, memory.live_readings);
    }
    if (memory.allocated) {
        out(metrics.allocated, std::optional{memory.allocated->bytes.figure()});
    }
    out(metrics.promoted, memory.promoted);
}

void add_resources(const Resources& resources, const MetricSet& metrics, const SeriesWriter& out) {
    out(metrics.resident, resources.resident);
    out(metrics.working_set, resources.resident);
    out(metrics.cgroup_memory, resources.cgroup_memory);
    out(metrics.memory_limit, resources.memory_limit);
    out(metrics.oom_kills, resources.oom_kills);
    out(metrics.open_descriptors, resources.open_descriptors);
    out(metrics.max_descriptors, resources.max_descriptors);
}

void add_cpu_times(const Sample& sample, const MetricSet& metrics, const SeriesWriter& out) {
    out(metrics.process_cpu, sample.cpu.process);
    out(metrics.cpu_limit, sample.scheduling.limit);
    out(metrics.throttled, sample.scheduling.throttled);
    out(metrics.gc_cpu, sample.cpu.gc);
    for (const GroupCpu& group : sample.cpu.groups) {
        out(metrics.group_cpu, group.time, key_label("group", group.name));
    }
}

void add_collections(const Sample& sample, const MetricSet& metrics, const SeriesWriter& out) {
    for (const Collections& kind : sample.collections) {
        const std::string key = key_label(metrics.collection_label, kind.name);
        if (kind.in_runtime_api) {
            out(metrics.collection_count, kind.count, key);
            out(metrics.collection_time, kind.time, key);
        }
        out(metrics.collection_cpu, kind.cpu, key);
    }
}

void add_stops(const Stops& stops, const MetricSet& metrics, const SeriesWriter& out) {
    out(metrics.stopped, stops.stopped);
    out(metrics.paused, stops.paused);
    if (stops.paused) {
        out(metrics.paused_is_bound, std::int64_t{stops.paused->bound == Bound::upper ? 1 : 0});
    }
    out(metrics.safepoint_time, stops.stopped);
    out(metrics.reaching_safepoints, stops.reaching_safepoints);
    out(metrics.safepoints, stops.safepoints);
}

void add_java_activity(const JavaActivity& java, const MetricSet& metrics, const SeriesWriter& out) {
    out(metrics.compilation_time, java.compilation);
    out(metrics.classes_loaded, java.classes_loaded);
    out(metrics.classes_unloaded, java.classes_unloaded);
    if (java.classes_loaded && java.classes_unloaded) {
        out(metrics.classes_current, *java.classes_loaded - *java.classes_unloaded);
    }
    out(metrics.threads_current, java.threads);
    out(metrics.threads_daemon, java.daemon_threads);
    out(metrics.threads_peak, java.peak_threads);
    out(metrics.threads_started, java.started_threads);
}

}  // namespace

void ProcessSeries::add(const Sample& sample, const MetricSet& metrics) {
    describe(sample);
    const SeriesWriter out{labels_, metrics};
    out(metrics.process_info, std::int64_t{1}, process_info_);
    if (!sample.description.product.empty()) {
        out(metrics.runtime_info, std::int64_t{1}, runtime_info_);
    }
    if (sample.started) {
        out(metrics.start_time,
            Seconds{std::chrono::round<std::chrono::milliseconds>(sample.started->time_since_epoch())});
    }
    add_resources(sample.resources, metrics, out);
    add_cpu_times(sample, metrics, out);
    add_runtime_memory(sample.memory, metrics, out);
    add_collections(sample, metrics, out);
    add_stops(sample.stops, metrics, out);
    add_java_activity(sample.java, metrics, out);
    add_shares(sample, metrics, out);
    add_pause_lengths(sample, metrics, out);
}

void ProcessSeries::describe(const Sample& sample) {
    const Description& now = sample.description;
    if (described_ == now && !labels_.empty()) {
        return;
    }
    described_ = now;
    labels_ = fmt::format(R"(pid="{}",{},{})", sample.key.pid, label("name", now.name),
                          label("service_name", now.service_name));
    process_info_ = fmt::format(",{},{},{},{},{}", label("user", now.user), label("runtime", now.product),
                                label("collector", now.collector), label("container_id", now.container_id),
                                label("pod_uid", now.pod_uid));
    runtime_info_ = fmt::format(",{},{},{}", label("runtime", now.product), label("vendor", now.vendor),
                                label("version", now.version));
}

void ProcessSeries::add_shares(const Sample& sample, const MetricSet& metrics, const SeriesWriter& out) {
    const Rates rates = meter_.next(sample);
    // The first rates after a stall cover the stall too.
    if (sample.stalled) {
        return;
    }
    // The mean over a process's life says nothing of now, so these totals start at zero.
    const Seconds elapsed = rates.since_start ? Seconds{} : rates.elapsed.value_or(Seconds{});
    const auto add_share = [&](const Metric& metric, const MaybeFigure<double>& share, Seconds& total) {
        if (share) {
            total += elapsed * share->value;
            out(metric, figure_of(std::optional{total}, rates.since_start ? Bound::exact : share->bound));
        }
    };
    add_share(metrics.saturation, rates.saturation, saturated_);
    add_share(metrics.starved, rates.starved, starved_);
    add_share(metrics.quota_exhausted, rates.throttled, quota_exhausted_);
    if (rates.cpu_in_stops) {
        cpu_in_stops_ += *rates.cpu_in_stops;
        out(metrics.cpu_in_stops, figure_of(std::optional{cpu_in_stops_}, Bound::estimate));
    }
}

void ProcessSeries::add_pause_lengths(const Sample& sample, const MetricSet& metrics,
                                      const SeriesWriter& out) {
    if (sample.pause_lengths) {
        out(metrics.pause_lengths, *sample.pause_lengths);
        out(metrics.longest_pause, sample.longest_pause);
    } else if (sample.pauses) {
        for (const Pause& pause : *sample.pauses) {
            if (pause.kind == PauseKind::gc || sample.gc_shows_as_safepoints) {
                pause_lengths_.add(pause);
                longest_pause_.add(pause);
            }
        }
        Figure<Seconds> longest = longest_pause_.at_most();
        longest.bound = sample.gc_shows_as_safepoints ? Bound::upper : longest.bound;
        out(metrics.pause_lengths, pause_lengths_.histogram());
        out.mark(metrics.pause_lengths,
                 sample.gc_shows_as_safepoints ? Bound::estimate : pause_lengths_.bound());
        out(metrics.longest_pause, std::optional{longest});
    }
}

}  // namespace pdstat::serve
