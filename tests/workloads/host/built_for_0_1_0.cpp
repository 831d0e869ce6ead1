// Uses all that release 0.1.0's headers compile into a program: inline functions, and the layout of each type
// that crosses into the library. It is built against those headers, and prints what it gets back.
#include <perfdata/perfdata.h>
#include <unistd.h>
#include <perfdata/gc.hpp>

#include <iostream>
#include <thread>

namespace {

using namespace perfdata;

void use_values(const Region& region) {
    const NameSpace app = region.name_space("app");
    const PerfCounter counter = app.counter("counter", Units::events);
    const std::jthread other{[&] {
        counter.add(1);
        counter.add(2);
    }};
    counter.add(10);
    counter.add(20);
    const PerfVariable variable = app.variable("variable", Units::none, 1);
    variable.add(4);
    app.string("text", 16).set("words");
    app.constant("constant", Units::bytes, 7);
    app.sampled("sampled", Units::none, Variability::variable, [] { return 9; });
    try {
        app.constant("constant", "again");
    } catch (const Error& error) {
        std::cout << "duplicate " << (error.code() == Errc::duplicate_name) << '\n';
    }
}

void use_hooks(const GcMonitor& gc) {
    const CpuGroup workers = gc.cpu_group("gc_own");
    const Collector collector =
        gc.collector(CollectorKind::full, "Old", {.pause_workers = workers, .counting = Counting::by_hand});
    gc.space(Space::old, {.min_bytes = 1, .max_bytes = 300}).update(100, 200);
    {
        const ConcurrentPhaseScope phase{collector, "Phase"};
        const AssistScope assist{collector};
        const PauseScope pause{collector, "Pause"};
    }
    collector.count_collection();
    collector.count_collection();
    const PauseStatistics pauses = gc.pauses();
    std::cout << "hooks " << collector.statistics().invocations << ' ' << pauses.count << ' '
              << pauses.at_most.back() << ' ' << (pauses.total == collector.statistics().pause_time) << '\n';
}

void use_cpp() {
    int messages = 0;
    const Region region{
        {.period = {}, .capacity_bytes = 65536, .log = [&](LogLevel, std::string_view) { ++messages; }}};
    publish_identity(region, {.runtime = "Runtime", .version = "1"});
    const GcMonitor gc{region};
    use_values(region);
    use_hooks(gc);
    region.publish();
    Reader reader = Reader::attach(::getpid());
    const Snapshot& snapshot = reader.sample();
    std::cout << "region " << (region.status().placement == Placement::file) << ' ' << messages << ' '
              << snapshot.capacity() << ' ' << (snapshot.freshness() == Freshness::current) << '\n';
    for (const Entry entry : Snapshot::parse(snapshot.bytes())) {
        if (entry.name.starts_with("app.") || entry.name.starts_with("sun.gc.generation.1.space.0.")) {
            std::cout << entry.name << '=' << entry.integer << entry.text << '\n';
        }
    }
}

void use_c() {
    const perfdata_region_options options{0, true, false, 65536, nullptr, nullptr};
    perfdata_region* region = nullptr;
    perfdata_counter* counter = nullptr;
    perfdata_variable* variable = nullptr;
    perfdata_gc* gc = nullptr;
    perfdata_collector* collector = nullptr;
    const perfdata_collector_options by_hand{nullptr, nullptr, true};
    perfdata_region_open(&options, &region);
    perfdata_counter_create(region, "c.counter", PERFDATA_UNITS_EVENTS, &counter);
    perfdata_variable_create(region, "c.variable", PERFDATA_UNITS_NONE, &variable);
    perfdata_gc_create(region, &gc);
    perfdata_collector_create(gc, PERFDATA_COLLECTOR_YOUNG, "Young", &by_hand, &collector);
    perfdata_counter_add(counter, 3);
    perfdata_variable_set(variable, 4);
    perfdata_pause_begin(collector, "Pause");
    perfdata_pause_end(collector);
    perfdata_region_publish(region);

    perfdata_reader* reader = nullptr;
    perfdata_entry entry{};
    perfdata_reader_attach(::getpid(), &reader);
    perfdata_reader_sample(reader);
    perfdata_reader_find(reader, "c.counter", &entry);
    std::cout << "c " << entry.integer << ' ' << perfdata_variable_value(variable) << ' '
              << perfdata_gc_pauses(gc).count << ' ' << perfdata_collector_read(collector).invocations
              << '\n';
    perfdata_reader_close(reader);
    perfdata_region_close(region);
}

}  // namespace

int main() try {
    use_cpp();
    use_c();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
