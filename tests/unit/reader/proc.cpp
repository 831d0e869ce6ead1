#include <doctest/doctest.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "perfdata/proc/maps.hpp"
#include "perfdata/proc/process.hpp"

namespace {

using namespace std::chrono_literals;
using namespace perfdata::proc;

auto all_mappings(Maps& maps, MappingKind kind) {
    std::vector<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t, dev_t, ino_t, std::string, bool>> all;
    for (auto found = maps.next(kind, 0); found; found = maps.next(kind, found->end)) {
        all.emplace_back(found->start, found->end, found->file_offset, found->device, found->inode,
                         found->path, found->deleted);
    }
    return all;
}

}  // namespace

TEST_CASE("a process cannot forge its state through its name") {
    const auto stat = parse_stat(
        "7 (a) Z 1 2 (b) T 1 7 7 0 -1 4194304 10 0 0 0 150 50 0 0 20 0 3 0 1234 99999 5 18446744073709551615 "
        "1 2 3 0");
    REQUIRE(stat);
    const Stat fields = stat.value_or(Stat{});
    CHECK(fields.stopped);
    CHECK_FALSE(fields.exiting);
    CHECK(fields.cpu_time == 2s);
    CHECK(fields.start_time == 12340ms);
    CHECK(fields.thread_count == 3);
    CHECK(fields.resident_bytes == 5 * ::getpagesize());
    CHECK_FALSE(parse_stat("7 (cut) S 1 7"));
}

TEST_CASE("our own process is described") {
    const pid_t self = ::getpid();
    CHECK(read_user(self) == ::geteuid());
    CHECK(live_thread(self) == self);
    std::jthread{[self] { CHECK(process_of(::gettid()) == self); }}.join();
    CHECK(exists(self));
    CHECK_FALSE(exists(0));
    CHECK(std::ranges::binary_search(list_processes(), self));
    CHECK(read_stat(self).value_or(Stat{.start_time = 1000000h}).start_time <= time_since_boot());
    CHECK(std::ranges::any_of(read_command_line(self),
                              [](const std::string& word) { return word.ends_with("reader_test"); }));
    CHECK(user_name(0) == "root");
    CHECK(user_name(3'999'999'999) == "3999999999");
}

TEST_CASE("queries and the text of maps find the same mappings") {
    const perfdata::os::Descriptor file{::memfd_create("two words", MFD_CLOEXEC)};
    const auto page = static_cast<std::size_t>(::getpagesize());
    constexpr std::size_t copies = 300;  // more text than one read returns
    for (std::size_t copy = 0; copy < copies; ++copy) {
        REQUIRE(::mmap(nullptr, page, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0) != MAP_FAILED);
        REQUIRE(::mmap(nullptr, page, PROT_READ, MAP_SHARED, file.get(), 0) != MAP_FAILED);
    }
    Maps queried{::getpid()};
    Maps scanned{::getpid(), Maps::Route::text};
    for (const MappingKind kind : {MappingKind::executable, MappingKind::shared_writable, MappingKind::any}) {
        const auto mappings = all_mappings(scanned, kind);
        CHECK(mappings == all_mappings(queried, kind));
        const auto ours = std::ranges::count_if(mappings, [](const auto& mapping) {
            return std::get<std::string>(mapping) == "/memfd:two words" && std::get<bool>(mapping);
        });
        CHECK(ours == (kind == MappingKind::any ? 2 : 1) * (kind == MappingKind::executable ? 0 : copies));
    }
    CHECK_FALSE(scanned.empty());
    CHECK_FALSE(queried.empty());
}
