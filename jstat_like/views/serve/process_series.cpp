#include "jstat_like/views/serve/process_series.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/format/table_names.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

namespace names = perfdata::names;

constexpr std::size_t most_buckets = 64;

void add_use(const Families::Memory& families, const Labels& labels, const MemoryUse& use) {
    families.used->add(labels, use.used);
    families.committed->add(labels, use.committed);
    families.max->add(labels, use.max);
}

void add_memory(const Metrics& metrics, std::string_view labels, const Families& families) {
    MemoryUse non_heap;
    for (const MemoryPool& pool : metrics.pools) {
        add_use(families.pool, {labels, key_label("pool", pool.name)}, pool.use);
        if (pool.area == MemoryArea::non_heap) {
            non_heap.used += pool.use.used;
            non_heap.committed += pool.use.committed;
        }
    }
    if (metrics.heap) {
        add_use(families.area, {labels, R"(,area="heap")"}, *metrics.heap);
    }
    if (non_heap.committed > 0) {
        add_use(families.area, {labels, R"(,area="nonheap")"}, non_heap);
    }
}

void add_gc(const Metrics& metrics, std::string_view labels, const Families& families) {
    for (const Collections& kind : metrics.collections) {
        const std::string key = key_label("gc", kind.name);
        families.collections->add({labels, key, "_count"}, kind.count);
        families.collections->add({labels, key, "_sum"}, kind.time);
        families.collection_cpu->add({labels, key}, kind.cpu);
    }
    if (metrics.pauses) {
        families.pause_total->add({labels}, metrics.pauses->total);
        families.pause_is_bound->add({labels}, std::int64_t{metrics.pauses->upper_bound ? 1 : 0});
    }
}

void add_cpu(const Metrics& metrics, std::string_view labels, const Families& families) {
    families.process_cpu->add({labels}, metrics.cpu.process);
    families.cpu_limit->add({labels}, metrics.cpu_limit);
    families.gc_cpu->add({labels}, metrics.cpu.gc);
    families.pause_cpu->add({labels}, metrics.cpu.in_pauses);
    for (const GroupCpu& group : metrics.cpu.groups) {
        families.group_cpu->add({labels, key_label("group", group.name)}, group.time);
    }
}

/// Up to JDK 11 the safepoint time includes the wait for threads to stop; since JDK 13 it does not.
std::optional<Seconds> stopped_time(const Counters& counters) {
    const auto at_safepoints = counters.time(names::safepoint_time);
    std::string_view version = counters.snapshot().text(names::java_version).value_or("");
    version = version.substr(0, version.find_first_not_of("0123456789"));
    if (!at_safepoints || perfdata::os::parse_integer<int>(version) < 13) {
        return at_safepoints;
    }
    return *at_safepoints + counters.time(names::safepoint_sync_time).value_or(Seconds{});
}

/// HotSpot counts the classes from its shared archive apart.
std::optional<std::int64_t> classes(const Counters& counters, std::string_view own, std::string_view shared) {
    std::int64_t sum = 0;
    const auto count = counters.amount(own);
    const bool known = count && !__builtin_add_overflow(*count, counters.amount(shared).value_or(0), &sum);
    return known ? std::optional{sum} : std::nullopt;
}

}  // namespace

void ProcessSeries::add(const HostProcess& process, const Families& families, Exposition& exposition) {
    const Metrics& metrics = process.metrics;
    const Counters counters{process.process.snapshot};
    describe(process);
    families.process_info->add({labels_, process_info_}, std::int64_t{1});
    if (!metrics.identity.runtime.empty()) {
        families.runtime_info->add({labels_, runtime_info_}, std::int64_t{1});
    }
    const auto initialised = counters.since_1970(names::init_done_time);
    families.start_time->add({labels_}, initialised ? initialised : counters.since_1970(names::start_time));
    if (const std::int64_t resident = process.process.stat.resident_bytes; resident > 0) {
        families.resident_memory->add({labels_}, resident);
    }
    add_memory(metrics, labels_, families);
    add_gc(metrics, labels_, families);
    add_cpu(metrics, labels_, families);
    if (metrics.stalled) {
        return;
    }
    if (metrics.identity.is_jvm) {
        add_hotspot_counters(counters, families);
    } else {
        add_pause_histogram(counters, families);
    }
    own_counters_.add_series(counters, labels_, exposition);
}

void ProcessSeries::describe(const HostProcess& process) {
    const Identity& identity = process.metrics.identity;
    if (described_ && described_->first == identity && described_->second == process.user) {
        return;
    }
    described_ = {identity, process.user};
    labels_ = fmt::format(R"(pid="{}",{})", process.process.pid, label("name", identity.name));
    process_info_ =
        fmt::format(",{},{},{},{}", label("user", process.user), label("runtime", identity.runtime),
                    label("collector", identity.collector), label("container_id", identity.container_id));
    runtime_info_ = fmt::format(",{},{},{}", label("runtime", identity.runtime),
                                label("vendor", identity.vendor), label("version", identity.version));
}

void ProcessSeries::add_hotspot_counters(const Counters& counters, const Families& families) {
    const Labels labels{labels_};
    families.safepoint_time->add(labels, safepoint_time_(stopped_time(counters)));
    families.safepoints->add(labels, safepoints_(counters.amount(names::safepoints)));
    families.compilation_time->add(labels, compilation_time_(counters.time(names::compiler::time)));

    const auto loaded =
        classes_loaded_(classes(counters, names::classes::loaded, names::classes::shared_loaded));
    const auto unloaded =
        classes_unloaded_(classes(counters, names::classes::unloaded, names::classes::shared_unloaded));
    families.classes_loaded->add(labels, loaded);
    families.classes_unloaded->add(labels, unloaded);
    if (loaded && unloaded) {
        families.classes_current->add(labels, *loaded - *unloaded);
    }

    families.threads_current->add(labels, counters.amount(names::live_threads));
    families.threads_daemon->add(labels, counters.amount(names::daemon_threads));
    families.threads_peak->add(labels, counters.amount(names::peak_threads));
    families.threads_started->add(labels, threads_started_(counters.amount(names::started_threads)));
}

void ProcessSeries::add_pause_histogram(const Counters& counters, const Families& families) {
    const auto published_count = counters.amount(names::pause_count);
    const auto time = pause_time_(counters.time(names::pause_time));
    if (!published_count || !time) {
        return;
    }
    if (entries_.changed(counters.snapshot())) {
        find_buckets(counters.snapshot());
    }
    std::int64_t so_far = 0;  // a bucket holds all those below it
    for (Bucket& bucket : buckets_) {
        so_far = bucket.count(std::max(so_far, counters.snapshot()[bucket.position].integer));
        families.pause_histogram->add({labels_, bucket.bound, "_bucket"}, so_far);
    }
    const std::int64_t count = pause_count_(std::max(so_far, *published_count));
    families.pause_histogram->add({labels_, R"(,le="+Inf")", "_bucket"}, count);
    families.pause_histogram->add({labels_, "", "_count"}, count);
    families.pause_histogram->add({labels_, "", "_sum"}, *time);
    families.longest_pause->add({labels_}, counters.time(names::pause_longest));
}

void ProcessSeries::find_buckets(const perfdata::Snapshot& snapshot) {
    const std::vector<Bucket> before = std::exchange(buckets_, {});
    double highest = 0;
    for (std::uint32_t position = 0; position < snapshot.size() && buckets_.size() < most_buckets;
         ++position) {
        const std::string_view name = snapshot[position].name;
        if (!name.starts_with(names::pause_bucket_prefix)) {
            continue;
        }
        const auto nanos =
            perfdata::os::parse_integer<std::int64_t>(name.substr(names::pause_bucket_prefix.size()));
        if (const double bound = Seconds{std::chrono::nanoseconds{nanos.value_or(0)}}.count();
            bound > highest) {
            highest = bound;
            Bucket& bucket = buckets_.emplace_back(Bucket{position, fmt::format(R"(,le="{}")", bound)});
            if (const auto old = std::ranges::find(before, bucket.bound, &Bucket::bound);
                old != before.end()) {
                bucket.count = old->count;
            }
        }
    }
}

}  // namespace pdstat
