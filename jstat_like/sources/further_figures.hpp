#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <memory>
#include <vector>

#include "jstat_like/runtimes/runtime.hpp"
#include "jstat_like/sample/application.hpp"
#include "perfdata/finder/further_regions.hpp"

namespace pdstat {

/// Adds the application's figures in a process's further regions to those of its main region.
class FurtherFigures {
public:
    /// Of two figures with one name, the first counts. Any call may block.
    void add_to(ApplicationFigures& figures, const Look& look, std::int64_t threads, const Wanted& wanted);

private:
    using Kinds = std::shared_ptr<const std::vector<CounterKind>>;

    struct Member {
        perfdata::finder::FurtherRegion region;
        std::unique_ptr<Runtime> runtime{};
    };
    /// Where a figure of the joined list comes from.
    struct Origin {
        std::size_t part;
        std::size_t index;
    };

    void search(pid_t pid);
    void join_kinds(std::vector<Kinds> parts);

    std::vector<Member> members_;
    std::int64_t threads_ = 0;
    std::chrono::steady_clock::time_point search_due_;
    std::vector<Kinds> parts_;
    Kinds joined_;
    std::vector<Origin> origins_;  // one for each joined kind
};

}  // namespace pdstat
