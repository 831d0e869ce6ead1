#pragma once

#include <algorithm>
#include <optional>
#include <utility>

#include "jstat_like/sample/figure.hpp"

namespace pdstat {

/// What some CPUs have done since boot.
struct CpuUse {
    /// The time for which they ran anything.
    Seconds ran{};
    /// The time for which they had work, but the hypervisor of a virtual machine ran others.
    Seconds stolen{};
};

/// Sums the time that the hypervisor took from one process. No thread's clock or wait holds it, so the
/// process is given as large a part of what was stolen from its CPUs as it had of what they ran.
class StealMeter {
public:
    void update(Seconds process_cpu, CpuUse cpus) {
        const Seconds used = process_cpu - std::exchange(process_cpu_, process_cpu);
        const auto before = std::exchange(cpus_, cpus);
        if (before && used > Seconds{} && cpus.stolen > before->stolen) {
            stolen_ += (cpus.stolen - before->stolen) * (used / std::max(cpus.ran - before->ran, used));
        }
    }

    /// Since the first update.
    [[nodiscard]] Seconds total() const noexcept { return stolen_; }

private:
    Seconds process_cpu_{}, stolen_{};
    std::optional<CpuUse> cpus_;
};

}  // namespace pdstat
