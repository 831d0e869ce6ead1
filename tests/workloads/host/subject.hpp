// The part of the test host that differs between a program that calls perfdata and one that uses libgc.
#pragma once

#include <cstdint>
#include <string>

namespace subject {

void start();

/// Runs one collection, on the main thread.
void collect();

/// What `sun.gc.collector.1.invocations` should show.
[[nodiscard]] std::int64_t collections();

/// What a child of fork does to get counters of its own.
void continue_in_child();

/// Answers a command that only this kind of host knows.
[[nodiscard]] std::string answer(const std::string& command, int number);

}  // namespace subject
