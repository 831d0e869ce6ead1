#pragma once

#include <perfdata/gc.hpp>

#include <chrono>
#include <cstddef>
#include <vector>

#include "collectors/node/process_observer.hpp"
#include "collectors/node/v8.hpp"

namespace perfdata::node {

/// Turns the calling thread's collections into hooks, for as long as it lives. It belongs to that thread.
class IsolateObserver {
public:
    IsolateObserver(const ProcessObserver& process, Heap heap);
    IsolateObserver(const IsolateObserver&) = delete;
    IsolateObserver& operator=(const IsolateObserver&) = delete;
    ~IsolateObserver();

private:
    using Clock = std::chrono::steady_clock;

    struct WatchedSpace {
        std::size_t index;
        HeapSpace published;
        std::size_t last_used = 0;
    };

    static void on_prologue(Isolate* isolate, int type, int flags, void* self) noexcept;
    static void on_epilogue(Isolate* isolate, int type, int flags, void* self) noexcept;

    [[nodiscard]] const Collector& collector_of(int type) const noexcept {
        return type == mark_compact ? full_ : young_;
    }
    [[nodiscard]] SpaceStatistics read_space(std::size_t index) const noexcept;
    [[nodiscard]] bool helpers_have_been_idle() const noexcept;
    void count_allocation() noexcept;
    void report_spaces() noexcept;
    void report_limit() noexcept;

    const ProcessObserver& process_;
    const Functions& v8_ = process_.v8;
    Isolate* isolate_ = v8_.current_isolate();
    Heap heap_;
    Collector young_ = heap_.collector(process_.young);
    Collector full_ = heap_.collector(process_.full);
    std::vector<WatchedSpace> spaces_;

    Clock::time_point pause_began_;
    Clock::time_point pause_ended_;
    std::chrono::nanoseconds helpers_at_pause_end_{};
    bool last_pause_was_long_ = false;
};

}  // namespace perfdata::node
