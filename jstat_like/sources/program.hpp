#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "jstat_like/runtimes/runtime.hpp"
#include "jstat_like/sample/sample.hpp"
#include "jstat_like/sample/wanted.hpp"

namespace pdstat {

/// The program that a process runs, or that wrote a file: its runtime, and its names.
class Program {
public:
    Program(std::unique_ptr<Runtime> runtime, const Wanted& wanted)
        : runtime_{std::move(runtime)}, wanted_{wanted} {}

    /// Sets all of the sample that comes from the runtime. `cgroups` is the text of `/proc/PID/cgroup`.
    void read(const Look& look, const std::string& cgroups, Sample& sample);

    [[nodiscard]] Runtime& runtime() const { return *runtime_; }

private:
    void describe(const Look& look, const std::string& cgroups);

    std::unique_ptr<Runtime> runtime_;
    Wanted wanted_;
    Description description_;
    std::shared_ptr<const Launch> launch_;
    std::size_t cgroups_hash_ = 0;  // as of the description
    bool is_described_ = false;
};

}  // namespace pdstat
