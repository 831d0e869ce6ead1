#include <perfdata/perfdata.h>
#include <unistd.h>

#include <memory>
#include <string>

#include "tests/unit/writer/published.hpp"

using namespace testing;

namespace {

/// A region without a thread, and a reader of its file, both through the C API.
struct CRegion {
    CRegion() {
        perfdata_region_options options{};
        options.threadless = true;
        options.log = [](void* context, perfdata_log_level /*level*/, const char* message) {
            *static_cast<std::string*>(context) = message;
        };
        options.log_context = &last_log;
        REQUIRE(perfdata_region_open(&options, &region) == PERFDATA_OK);
        REQUIRE(perfdata_reader_open(last_log.substr(last_log.find('/')).c_str(), &reader) == PERFDATA_OK);
    }
    CRegion(const CRegion&) = delete;
    CRegion& operator=(const CRegion&) = delete;
    ~CRegion() {
        perfdata_reader_close(reader);
        perfdata_region_close(region);
    }

    perfdata_entry published(const char* name) const {
        perfdata_region_publish(region);
        perfdata_entry entry{};
        REQUIRE(perfdata_reader_sample(reader) == PERFDATA_OK);
        REQUIRE(perfdata_reader_find(reader, name, &entry));
        return entry;
    }

    std::string published_text(const char* name) const {
        const perfdata_entry entry = published(name);
        return {entry.text, entry.text_bytes};
    }

    std::string last_log;
    perfdata_region* region = nullptr;
    perfdata_reader* reader = nullptr;
};

}  // namespace

TEST_CASE_FIXTURE(CRegion, "C: each kind of value reaches a reader") {
    perfdata_counter* counter = nullptr;
    perfdata_variable* variable = nullptr;
    perfdata_string* string = nullptr;
    std::int64_t source = 8;
    const auto sample = [](void* context) { return *static_cast<std::int64_t*>(context); };
    CHECK(perfdata_counter_create(region, "app.c", PERFDATA_UNITS_BYTES, &counter) == PERFDATA_OK);
    CHECK(perfdata_variable_create(region, "app.v", PERFDATA_UNITS_NONE, &variable) == PERFDATA_OK);
    CHECK(perfdata_string_create(region, "app.s", 8, &string) == PERFDATA_OK);
    CHECK(perfdata_constant_create(region, "app.k", PERFDATA_UNITS_HERTZ, 50) == PERFDATA_OK);
    CHECK(perfdata_text_constant_create(region, "app.t", "fixed") == PERFDATA_OK);
    CHECK(perfdata_sampled_create(region, "app.p", PERFDATA_UNITS_NONE, PERFDATA_VARIABLE, sample, &source) ==
          PERFDATA_OK);
    perfdata_counter_add(counter, 5);
    perfdata_variable_set(variable, 3);
    perfdata_variable_add(variable, -4);
    perfdata_string_set(string, "running on");

    CHECK(published("app.c").integer == 5);
    CHECK(published("app.c").units == PERFDATA_UNITS_BYTES);
    CHECK(published("app.c").text == nullptr);
    CHECK(published("app.v").integer == -1);
    CHECK(published_text("app.s") == "running ");
    CHECK(published("app.k").variability == PERFDATA_CONSTANT);
    CHECK(published_text("app.t") == "fixed");
    CHECK(published("app.p").integer == 8);
    CHECK(perfdata_counter_value(counter) == 5);
    CHECK(perfdata_variable_value(variable) == -1);
    CHECK(perfdata_region_status(region) == PERFDATA_OK);
    CHECK(perfdata_reader_freshness(reader) == PERFDATA_CURRENT);
    CHECK(perfdata_reader_overflow_bytes(reader) == 0);

    perfdata_entry entry{};
    std::string last_name;
    for (std::size_t position = 0; perfdata_reader_entry(reader, position, &entry); ++position) {
        last_name = entry.name;
    }
    CHECK(last_name == "app.p");
}

TEST_CASE_FIXTURE(CRegion, "C: the library's add and set do what the inlined ones do") {
    perfdata_counter* counter = nullptr;
    perfdata_variable* variable = nullptr;
    REQUIRE(perfdata_counter_create(region, "app.c", PERFDATA_UNITS_NONE, &counter) == PERFDATA_OK);
    REQUIRE(perfdata_variable_create(region, "app.v", PERFDATA_UNITS_NONE, &variable) == PERFDATA_OK);
    auto* volatile add = &perfdata_counter_add;
    auto* volatile set = &perfdata_variable_set;
    for (const std::int64_t amount : {1, -5, 20}) {
        add(counter, amount);
        perfdata_counter_add(counter, amount * 100);
    }
    set(variable, -9);
    add(nullptr, 1);
    set(nullptr, 1);
    CHECK(published("app.c").integer == 2121);
    CHECK(published("app.v").integer == -9);
}

TEST_CASE_FIXTURE(CRegion, "C: the GC hooks publish what they report") {
    perfdata_gc* gc = nullptr;
    perfdata_collector* collector = nullptr;
    perfdata_space* space = nullptr;
    perfdata_collector_options options{};
    const perfdata_identity identity{"Toy VM", nullptr, nullptr, nullptr, nullptr};
    REQUIRE(perfdata_publish_identity(region, &identity) == PERFDATA_OK);
    REQUIRE(perfdata_gc_create(region, &gc) == PERFDATA_OK);
    REQUIRE(perfdata_cpu_group_create(gc, "gc_own", &options.concurrent_workers) == PERFDATA_OK);
    REQUIRE(perfdata_collector_create(gc, PERFDATA_COLLECTOR_FULL, "Toy", &options, &collector) ==
            PERFDATA_OK);
    REQUIRE(perfdata_space_create(gc, PERFDATA_SPACE_OLD, 0, 1000, &space) == PERFDATA_OK);

    perfdata_concurrent_phase_begin(collector, "Mark");
    std::jthread{[&] { CHECK(perfdata_cpu_group_join(options.concurrent_workers)); }}.join();
    perfdata_concurrent_phase_end(collector);
    perfdata_pause_begin(collector, "Sweep");
    perfdata_space_update(space, 10, 100);
    perfdata_pause_end(collector);
    perfdata_add_mutator_cpu_time(collector, 1000);

    CHECK(published_text("java.property.java.vm.name") == "Toy VM");
    CHECK(published_text("sun.gc.lastCause") == "Sweep");
    CHECK(published("sun.gc.generation.1.space.0.used").integer == 10);
    CHECK(published("sun.gc.total_pause_time").integer == perfdata_gc_total_pause_duration(gc));
    CHECK(published("sun.gc.cpu_time").integer == perfdata_gc_cpu_time(gc));
    CHECK(published("sun.threads.cpu_time.gc_own").integer ==
          perfdata_cpu_group_time(options.concurrent_workers));
    CHECK(perfdata_collector_read(collector).cpu_time == perfdata_gc_cpu_time(gc));
    CHECK(perfdata_collector_read(collector).invocations == 1);
    CHECK(perfdata_gc_pauses(gc).at_most[PERFDATA_PAUSE_BUCKETS - 1] == 1);
    CHECK(perfdata_gc_pauses(gc).bounds[0] == 100'000);

    perfdata_region_close(region);
    perfdata_pause_begin(collector, "After the close");
    perfdata_pause_end(collector);
    CHECK(perfdata_gc_pauses(gc).count == 2);
    CHECK(perfdata_region_status(region) == PERFDATA_SYSTEM_ERROR);
}

TEST_CASE_FIXTURE(CRegion, "C: a failure gives a code, a message and a NULL handle that is harmless") {
    perfdata_counter* counter = nullptr;
    const auto create = [&](perfdata_region* in, const char* name, int units) {
        return perfdata_counter_create(in, name, static_cast<perfdata_units>(units), &counter);
    };
    CHECK(create(region, "app.n", PERFDATA_UNITS_EVENTS) == PERFDATA_OK);
    CHECK(create(region, "app.n", PERFDATA_UNITS_EVENTS) == PERFDATA_DUPLICATE_NAME);
    CHECK(std::string{perfdata_error_message()}.find("app.n") != std::string::npos);
    CHECK(counter == nullptr);
    CHECK(create(region, "app.m", 257) == PERFDATA_INVALID_ARGUMENT);
    CHECK(create(region, nullptr, PERFDATA_UNITS_EVENTS) == PERFDATA_INVALID_ARGUMENT);
    CHECK(create(nullptr, "app.m", PERFDATA_UNITS_EVENTS) == PERFDATA_INVALID_ARGUMENT);
    perfdata_counter_add(counter, 1);
    perfdata_pause_begin(nullptr, nullptr);
    CHECK(perfdata_counter_value(counter) == 0);

    perfdata_reader* other = nullptr;
    CHECK(perfdata_reader_attach(0x7FFF'FFFF, &other) == PERFDATA_NO_SUCH_PROCESS);
    CHECK(perfdata_reader_open("/etc/passwd", &other) == PERFDATA_BAD_REGION);
    CHECK(other == nullptr);
}
