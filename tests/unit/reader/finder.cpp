#include <dlfcn.h>
#include <doctest/doctest.h>

#include <array>

#include "perfdata/finder/elf_symbols.hpp"
#include "perfdata/finder/hotspot_memory.hpp"
#include "tests/support/library_image.hpp"

namespace {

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
