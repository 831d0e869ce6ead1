#pragma once

#include <perfdata/collector.hpp>
#include <perfdata/name_space.hpp>

#include <array>
#include <atomic>
#include <chrono>
#include <string_view>

#include "collectors/cpu_account.hpp"
#include "collectors/cpu_groups.hpp"
#include "collectors/timeline.hpp"

namespace perfdata::detail {

/// What one collector's hooks do, and its counters.
class CollectorState {
public:
    struct Setup {
        CollectorKind kind;
        Counting counting;
        CpuAccount* pause_workers;
        CpuAccount* concurrent_workers;
    };

    CollectorState(Timeline& timeline, CpuGroups& groups, const Setup& setup);

    /// Publishes all but the name.
    void publish(const NameSpace& names);
    void prepare_tick() noexcept;

    /// A balanced pair, from one thread.
    void begin(Activity activity, std::string_view cause, Charge& charge) noexcept;
    void end(Activity activity, const Charge& charge) noexcept;

    /// A pair that may be unbalanced, for a pause or a concurrent phase.
    void begin_held(Activity activity, std::string_view cause) noexcept;
    void end_held(Activity activity) noexcept;

    void count_collection() noexcept;
    void add_mutator_cpu_time(std::chrono::nanoseconds used) noexcept;
    [[nodiscard]] CollectorStatistics statistics() noexcept;

private:
    /// The one scope that begin_held() keeps open.
    struct Held {
        enum class State { closed, changing, open };
        std::atomic<State> state{State::closed};
        Charge charge;
    };

    [[nodiscard]] CpuAccount& workers(Activity activity) const noexcept;
    /// Whether the workers of `activity` are working for this collector.
    [[nodiscard]] bool is_metering(Ledger::Account account, Activity activity) const noexcept;
    template <typename Change>
    void record(Activity activity, const Change& change) noexcept;
    [[nodiscard]] Charge charge_caller(Activity activity) noexcept;
    [[nodiscard]] std::chrono::nanoseconds cpu_time(const Ledger::Account& account) noexcept;

    Timeline& timeline_;
    CpuGroups& groups_;
    Setup setup_;
    CpuAccount& mutators_;   // application threads inside its scopes
    CpuAccount gc_callers_;  // threads inside its scopes that a GC group already counts
    std::array<Held, 2> held_;
    alignas(std::atomic_ref<std::int64_t>::required_alignment) std::int64_t highest_cpu_time_ = 0;
    std::chrono::nanoseconds tick_cpu_time_{};
};

}  // namespace perfdata::detail
