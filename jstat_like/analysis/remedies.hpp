// What to change, in the terms of the process's own runtime.
#pragma once

#include <string>

#include "jstat_like/analysis/collector_traits.hpp"

namespace pdstat {

/// The nearest whole number of mebibytes, at least one, in bytes.
[[nodiscard]] Bytes whole_mebibytes(double bytes);
/// Such as `256 MiB`.
[[nodiscard]] std::string size_in_words(Bytes bytes);

/// The flag or variable that gives the heap this maximum.
[[nodiscard]] std::string max_heap_setting(const Description& description, Bytes size);
/// The same, and for a JVM also the flag that makes the heap start at that size.
[[nodiscard]] std::string fixed_heap_setting(const Description& description, Bytes size);

[[nodiscard]] std::string remedy_for_leak(const Description& description);
[[nodiscard]] std::string remedy_for_trigger(Trigger trigger, const Sample& sample);
[[nodiscard]] std::string remedy_for_long_pauses(const Description& description,
                                                 const Scheduling& scheduling);
[[nodiscard]] std::string remedy_for_slow_arrival(const Description& description);
[[nodiscard]] std::string remedy_for_other_stops();
[[nodiscard]] std::string remedy_for_one_gc_thread(const Description& description);

}  // namespace pdstat
