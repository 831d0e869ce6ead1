// Calls each hook as the first thing that a new thread does, and prints how often it allocated, locked, or
// made a system call other than reading a clock. The last line is a control that does all three.
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <perfdata/perfdata.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <perfdata/gc.hpp>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <thread>

namespace {

thread_local bool watched = false;
std::atomic<int> allocations;
std::atomic<int> locks;
std::atomic<int> system_calls;

// So that a watched thread can allocate, and be counted, although its system calls fail.
void warm_up_allocator() {
    void* volatile block = std::malloc(64);
    std::free(block);
}

void note(std::atomic<int>& count) noexcept { count += watched ? 1 : 0; }

template <typename Function>
Function* real(const char* name) noexcept {
    return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

/// From here on, any other system call by this thread raises SIGSYS.
bool allow_only_clocks() noexcept {
    std::array<sock_filter, 6> rules{{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_clock_gettime, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    }};
    const sock_fprog program{rules.size(), rules.data()};
    return ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

void watch(const char* name, const std::function<void()>& hook) {
    allocations = locks = system_calls = 0;
    std::thread{[&] {
        warm_up_allocator();
        watched = allow_only_clocks();
        hook();
        ::syscall(SYS_exit, 0);
    }}.join();
    std::cout << name << ' ' << allocations << ' ' << locks << ' ' << system_calls << '\n';
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-*): these stand in for the C library's functions
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_calloc(std::size_t, std::size_t);
void* __libc_realloc(void*, std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t size) noexcept { return note(allocations), __libc_malloc(size); }
void* calloc(std::size_t count, std::size_t size) noexcept {
    return note(allocations), __libc_calloc(count, size);
}
void* realloc(void* old, std::size_t size) noexcept { return note(allocations), __libc_realloc(old, size); }
void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return note(allocations), __libc_memalign(alignment, size);
}
int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
    return note(locks), real<int(pthread_mutex_t*)>("pthread_mutex_lock")(mutex);
}
int pthread_rwlock_rdlock(pthread_rwlock_t* lock) noexcept {
    return note(locks), real<int(pthread_rwlock_t*)>("pthread_rwlock_rdlock")(lock);
}
int pthread_once(pthread_once_t* once, void (*call)()) {
    return note(locks), real<int(pthread_once_t*, void (*)())>("pthread_once")(once, call);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-*)

int main() {
    using namespace perfdata;
    std::signal(SIGSYS, [](int /*signal*/) { note(system_calls); });
    const Region region;
    const GcMonitor gc{region};
    const Collector collector = gc.collector(CollectorKind::young, "Test");
    const HeapSpace space = gc.space(Space::eden);
    const CpuGroup workers = gc.cpu_group(ThreadGroup::gc_parallel_workers);
    const PerfCounter counter = region.counter("app.counter", Units::events);
    const PerfVariable variable = region.variable("app.variable", Units::none);
    const PerfHistogram times = region.histogram("app.times", Units::ticks, std::array<std::int64_t, 1>{9});
    const Heap heap = gc.thread_heap();
    const PerfString text = region.string("app.text", 100);

    perfdata_region* c_region = nullptr;
    perfdata_counter* c_counter = nullptr;
    perfdata_gc* c_gc = nullptr;
    perfdata_collector* c_collector = nullptr;
    if (perfdata_region_open(nullptr, &c_region) != PERFDATA_OK ||
        perfdata_counter_create(c_region, "app.counter", PERFDATA_UNITS_EVENTS, &c_counter) != PERFDATA_OK ||
        perfdata_gc_create(c_region, &c_gc) != PERFDATA_OK ||
        perfdata_collector_create(c_gc, PERFDATA_COLLECTOR_FULL, "Test", nullptr, &c_collector) !=
            PERFDATA_OK) {
        return 1;
    }

    watch("add", [&] { counter.add(1); });
    watch("set", [&] { variable.set(1); });
    watch("text", [&] { text.set("a text that is too long for a short string"); });
    watch("join", [&] { workers.join(); });
    watch("adopt", [&, main_thread = ::gettid()] { workers.adopt(main_thread); });
    watch("pause", [&] { const PauseScope pause{collector, "A cause that nobody has given before"}; });
    watch("phase", [&] { const ConcurrentPhaseScope phase{collector, "Another"}; });
    watch("assist", [&] { const AssistScope assist{collector}; });
    watch("group", [&] { const GroupScope work{workers}; });
    watch("timer", [&] { const TimerScope timer{times}; });
    watch("heap", [&] {
        heap.begin_pause("Undecided");
        heap.set_max(2);
        heap.add_allocated(1);
        heap.end_pause(collector);
        heap.begin_pause("Lost");
        heap.abandon_pause();
    });
    watch("logged-pause", [&] {
        const PauseScope pause{collector, "With the heap after it"};
        space.update(1, 2);
    });
    watch("count", [&] { collector.count_collection(); });
    watch("space", [&] { space.update(1, 2); });
    watch("figures", [&] { variable.set((gc.total_pause_duration() + gc.gc_cpu_time()).count()); });
    watch("c-add", [&] { perfdata_counter_add(c_counter, 1); });
    watch("c-pause", [&] {
        perfdata_pause_begin(c_collector, "Test");
        perfdata_pause_end(c_collector);
    });
    watch("control", [&] { region.constant("app.parent", Units::none, ::getppid()); });
    perfdata_region_close(c_region);
}
