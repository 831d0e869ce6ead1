#include <doctest/doctest.h>

#include <string>

#include "jstat_like/views/top/plain_table.hpp"
#include "jstat_like/views/top/session.hpp"

namespace top_test {
namespace {

using namespace pdstat;
using namespace std::chrono_literals;
using top::Column;
using top::ProcessList;

/// A process that has run for 100 s on two CPUs.
Sample process(pid_t pid, Seconds cpu, Seconds gc) {
    return {.key = {.pid = pid},
            .description = {.name = "a.Main", .short_name = "Main", .service_name = "a.Main"},
            .uptime = 100s,
            .cpu = {.process = cpu, .gc = Figure<Seconds>{gc}},
            .scheduling = {.cpus = 2, .limit = 2}};
}

std::string screen(top::Session& session, std::size_t width) {
    std::string text;
    for (const top::Line& line : session.render({width, 50})) {
        for (const auto& span : line) {
            text += span.text;
        }
        text += '\n';
    }
    return text;
}

bool holds(const std::string& text, std::string_view part) { return text.contains(part); }

TEST_CASE("GC's share of next to nothing neither alarms nor comes first") {
    ProcessList processes;
    processes.update({.samples = {process(1, 100ms, 95ms), process(2, 100s, 60s)}});
    CHECK(cell(processes.rows().at(0), Column::gc).style == top::Style::faint);
    CHECK(cell(processes.rows().at(1), Column::gc).style == top::Style::bad);
    CHECK(arrange(processes, {.column = Column::gc, .filter = ""}).front()->pid == "2");
}

TEST_CASE("bounds are marked, and so is a heap as of the last collection") {
    Sample sample = process(1, 10s, 1s);
    sample.memory.heap.used_after_gc = Figure<Bytes>{2048};
    sample.stops.stopped = Figure<Seconds>{5s, Bound::upper};
    ProcessList processes;
    processes.update({.samples = {sample}});
    CHECK(cell(processes.rows().at(0), Column::heap).text == "*2.0K");
    CHECK(cell(processes.rows().at(0), Column::stopped).text == "<=5.0");
    const std::string json = plain_table(processes, {}, RowFormat::json);
    CHECK(holds(json, R"("used_bytes":null,"used_after_gc_bytes":2048)"));
    CHECK(holds(json, R"("stopped_ratio":"upper")"));
}

TEST_CASE("a total that lacks some process's part is a lower bound") {
    Sample known = process(1, 10s, 1s);
    known.memory.heap.used = Figure<Bytes>{2048};
    ProcessList processes;
    top::Session session{processes, {}};
    processes.update({.samples = {known}});
    CHECK(holds(screen(session, 80), "heap 2.0K"));
    processes.update({.samples = {known, process(2, 10s, 1s)}});
    CHECK(holds(screen(session, 80), "heap >=2.0K"));
}

TEST_CASE("the longest pause is of the last minute") {
    Sample sample = process(1, 10s, 1s);
    ProcessList processes;
    const auto longest_after = [&](std::chrono::seconds time, const Pause& pause) {
        sample.time += time;
        sample.pauses = std::vector{pause};
        processes.update({.samples = {sample}});
        return cell(processes.rows().at(0), Column::longest_pause).text;
    };
    CHECK(longest_after(0s, {.length = {300ms}}) == "300ms");
    CHECK(longest_after(40s, {.length = {200ms}, .count = 2}) == "300ms");
    CHECK(longest_after(40s, {.length = {150ms}}) == "<=200ms");
}

TEST_CASE("throttling gets a column on a narrow screen once it matters") {
    Sample sample = process(1, 10s, 1s);
    sample.description = {
        .service_name = "a-long-service-name", .user = "www-data", .runtime = "Java 21 Parallel"};
    sample.scheduling.quota_exhausted = 0s;
    ProcessList processes;
    top::Session session{processes, {}};
    processes.update({.samples = {sample}});
    CHECK_FALSE(holds(screen(session, 80), "THROT%"));
    sample.uptime = 101s;
    sample.scheduling.quota_exhausted = 500ms;
    processes.update({.samples = {sample}});
    CHECK(holds(screen(session, 80), "THROT%"));
}

TEST_CASE("the findings of an open process cover frames that were not drawn") {
    Sample sample = process(1, 10s, 1s);
    ProcessList processes;
    processes.update({.samples = {sample}});
    top::Session session{processes, {}};
    CHECK(holds(screen(session, 80), "Main"));
    session.press({top::Key::Kind::enter});
    CHECK(holds(screen(session, 80), "Too little was seen"));
    for (const Seconds length : {400ms, 1ms, 1ms}) {
        sample.uptime = sample.uptime.value_or(0s) + 1s;
        sample.pauses = std::vector{Pause{.length = {length}}};
        processes.update({.samples = {sample}});
    }
    CHECK(holds(screen(session, 80), "long_pauses"));
}

TEST_CASE("a process on another host, with no command line or counters, can be listed and opened") {
    Sample sample = process(1, 10s, 1s);
    sample.key.host = "web1";
    sample.pauses = {{{.collector = "Copy", .cause = "Allocation Failure", .length = {250ms}, .count = 2}}};
    ProcessList processes;
    processes.update({.samples = {process(1, 1s, 0s), sample}});
    top::Session session{processes, {.filter = "web1"}};
    CHECK(holds(screen(session, 80), "1@web1 Main"));
    session.press({top::Key::Kind::enter});
    const std::string opened = screen(session, 80);
    CHECK(holds(opened, "2 x Copy"));
    CHECK(holds(opened, "Allocation Failure"));
    CHECK(holds(opened, "NO COUNTERS"));
}

}  // namespace
}  // namespace top_test
