#include <dlfcn.h>
#include <doctest/doctest.h>

#include <array>
#include <atomic>
#include <memory>

#include "perfdata/finder/elf_symbols.hpp"
#include "perfdata/finder/guarded_loop.hpp"
#include "perfdata/finder/hotspot_memory.hpp"
#include "tests/support/library_image.hpp"

namespace {

using namespace std::chrono_literals;
using namespace perfdata::finder;

}  // namespace

TEST_CASE("symbols of the C library are where the dynamic linker says") {
    void* libc = ::dlopen("libc.so.6", RTLD_NOW | RTLD_NOLOAD);
    REQUIRE(libc != nullptr);
    Dl_info library{};
    REQUIRE(::dladdr(::dlsym(libc, "getpid"), &library) != 0);
    const Memory own{[](std::uint64_t address, std::span<char> buffer) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the addresses are our own
        std::memcpy(buffer.data(), reinterpret_cast<const void*>(address), buffer.size());
        return buffer.size();
    }};
    const auto symbols = ExportedSymbols::at(own, reinterpret_cast<std::uintptr_t>(library.dli_fbase));
    const auto address_of = [&](const char* name) {
        return symbols ? symbols->address_of(name) : std::nullopt;
    };
    for (const char* name : {"getpid", "getppid", "mkdir", "opendir", "gnu_get_libc_version"}) {
        CHECK(address_of(name) == reinterpret_cast<std::uintptr_t>(::dlsym(libc, name)));
    }
    CHECK_FALSE(address_of("getpi"));
}

TEST_CASE("a JVM without a region is told from a library without the table") {
    const testing::LibraryImage off{{.region = {}}};
    CHECK(find_perf_memory(testing::memory_of(off.bytes()), testing::image_base) == Extent{});
    std::string other = off.bytes();
    other[other.find("gHotSpotVMStructEntryArrayStride")] = 'x';
    CHECK_FALSE(find_perf_memory(testing::memory_of(other), testing::image_base));
}

TEST_CASE("steps that hang do not keep the others from running") {
    struct Shared {
        std::atomic_flag released;
        std::array<std::atomic<int>, 100> calls{};
    };
    const auto shared = std::make_shared<Shared>();
    const auto stuck = guarded_loop(shared->calls.size(), 1s, [shared](std::size_t step) {
        if (step == 0 || step == 50 || step == 99) {
            shared->released.wait(false);
        }
        ++shared->calls.at(step);
    });
    CHECK(stuck == std::vector<std::size_t>{0, 50, 99});
    CHECK(std::count(shared->calls.begin(), shared->calls.end(), 1) == 97);
    shared->released.test_and_set();
    shared->released.notify_all();
}
