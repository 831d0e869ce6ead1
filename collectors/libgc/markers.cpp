#include "collectors/libgc/markers.hpp"

#include <link.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <optional>

#include "perfdata/os/text.hpp"
#include "perfdata/proc/self.hpp"

namespace perfdata::libgc {
namespace {

/// The address on which a thread sleeps, if it is in the `futex` call.
std::optional<std::uintptr_t> awaited_address(int tasks, pid_t thread) noexcept {
    // The file has the call's number and then its arguments, as in "202 0x7f3a5c 0x189".
    std::array<char, 64> buffer{};
    const os::Descriptor file = proc::open_thread_file(tasks, thread, "syscall");
    std::string_view text = os::read_start(file.get(), buffer).value_or("");
    if (os::parse_integer<long>(os::take_until(text, ' ')) != SYS_futex || os::take_until(text, 'x') != "0") {
        return std::nullopt;
    }
    return os::parse_integer<std::uintptr_t>(os::take_until(text, ' '), 16);
}

}  // namespace

AddressRange library_around(const void* address) noexcept {
    AddressRange found{reinterpret_cast<std::uintptr_t>(address), 0};
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t /*size*/, void* argument) {
            AddressRange range{UINTPTR_MAX, 0};
            for (const auto& segment : std::span{library->dlpi_phdr, library->dlpi_phnum}) {
                if (segment.p_type == PT_LOAD) {
                    range.begin = std::min(range.begin, library->dlpi_addr + segment.p_vaddr);
                    range.end = std::max(range.end, library->dlpi_addr + segment.p_vaddr + segment.p_memsz);
                }
            }
            auto& wanted = *static_cast<AddressRange*>(argument);
            const bool holds_it = range.begin <= wanted.begin && wanted.begin < range.end;
            wanted = holds_it ? range : wanted;
            return holds_it ? 1 : 0;
        },
        &found);
    return found;
}

bool find_idle_markers(AddressRange libgc, std::span<pid_t> markers) noexcept {
    const os::Descriptor tasks = proc::open_own_tasks();
    proc::ThreadIds threads{tasks.get()};
    std::size_t count = 0;
    AddressRange awaited{UINTPTR_MAX, 0};
    while (const auto thread = threads.next()) {
        const std::uintptr_t address = awaited_address(tasks.get(), *thread).value_or(0);
        if (address < libgc.begin || address >= libgc.end) {
            continue;
        }
        if (count == markers.size()) {
            return false;
        }
        markers[count++] = *thread;
        awaited = {std::min(awaited.begin, address), std::max(awaited.end, address)};
    }
    // A condition variable has two adjacent words on which threads sleep.
    return count == markers.size() && awaited.end - awaited.begin <= sizeof(std::uint32_t);
}

}  // namespace perfdata::libgc
