// Every number by which `pdstat why` tells trouble from health. Shares are from 0 to 1.
#pragma once

#include <chrono>
#include <cstdint>

namespace pdstat::threshold {

/// A shorter watch is too noisy to judge by shares of time or CPU.
inline constexpr std::chrono::milliseconds shortest_watch{1500};
/// A long watch is also judged in stretches of this length, so that an incident is not averaged away.
inline constexpr std::chrono::minutes stretch{1};
/// A younger process is expected to load classes and to fill its heap.
inline constexpr std::chrono::minutes warm_up{5};

// A heap that is too small.
inline constexpr double large_gc_share = 0.3;  ///< Of the process's CPU time.
inline constexpr double least_gc_cores = 0.1;  ///< Below this, GC's share is that of an idle process.
inline constexpr double full_heap = 0.5;       ///< The live set, of the heap's maximum.
inline constexpr double stalled_share = 0.05;  ///< Of the time.
/// An upper bound stands for the live set once this many collections of the whole heap have not lowered it.
inline constexpr std::int64_t confirming_collections = 2;

// A leak.
inline constexpr int leak_steps = 4;                ///< The live set must rise in this many parts of a watch.
inline constexpr double leak_growth = 0.05;         ///< Of the room that the heap has.
inline constexpr double steady_growth = 0.25;       ///< The slowest step, of the mean one.
inline constexpr double young_leak_fullness = 0.3;  ///< What the live set must reach during warm-up.
inline constexpr double exhausted_heap = 0.85;      ///< A collector may give up from this fullness on.

// One cause of collections.
inline constexpr double cause_share = 0.5;         ///< Of the time in pauses whose cause is known.
inline constexpr double cause_share_of_all = 0.1;  ///< Of the time in all the collector's pauses.
inline constexpr double cause_time = 0.005;        ///< Of the time.
inline constexpr std::int64_t cause_pauses = 3;
/// A starting JVM collects several times as its class metadata grows, so it takes more of those.
inline constexpr std::int64_t warm_up_metaspace_pauses = 12;
/// .NET starts no collection of the whole heap by itself before this many bytes have been allocated.
inline constexpr double least_dotnet_budget = 2 << 20;

// Stops.
inline constexpr std::chrono::milliseconds long_pause{250};
inline constexpr double most_of_stops = 0.5;                 ///< Of the stopped time.
inline constexpr double slow_stop_share = 0.05;              ///< Of the time.
inline constexpr std::chrono::milliseconds slow_arrival{5};  ///< The mean wait for threads at a safepoint.
/// The same for a process that is kept waiting for a CPU, which makes any thread late.
inline constexpr std::chrono::milliseconds slow_arrival_without_cpu{50};
inline constexpr double single_thread_pauses = 0.15;  ///< Of the time.
inline constexpr double several_cores = 2;

// CPU that a process wanted and did not get.
inline constexpr double throttled_periods = 0.2;  ///< Of the quota's periods.
inline constexpr double throttled_share = 0.1;    ///< Of the CPU that it wanted.
inline constexpr double starved_share = 0.33;     ///< Likewise.
inline constexpr double least_starved_cores = 0.25;

// The container's memory.
inline constexpr double nearly_out_of_memory = 0.9;  ///< Of the limit.
inline constexpr double memory_margin = 0.15;        ///< Of the limit, which advice leaves free.
/// A JVM is taken to need this much outside its heap. The reading is its resident memory less its committed
/// heap, which comes out too low while part of that heap has never been touched.
inline constexpr std::int64_t least_outside_jvm_heap = 64 << 20;

// Heap advice.
inline constexpr double default_gc_target = 0.1;
/// Advice is given only after this many collections.
inline constexpr std::int64_t advice_pauses = 4;
/// The smallest heap that is advised, as a multiple of the live set.
inline constexpr double least_heap_per_live = 2.5;
/// The same for an old generation that has not been collected, and so holds garbage too.
inline constexpr double least_heap_per_uncollected = 2;
/// The multiple that is advised for a heap so full that its cost at another size cannot be predicted.
inline constexpr double roomy_heap_per_live = 3.5;
inline constexpr std::int64_t least_heap = 16 << 20;
/// Advice is at most this many times today's heap. One watch says too little about a larger one.
inline constexpr double longest_step = 16;
/// It is at least today's heap divided by this. In a much smaller one, more survives each collection.
inline constexpr double longest_step_down = 3;

}  // namespace pdstat::threshold
