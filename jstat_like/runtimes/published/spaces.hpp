#pragma once

#include <string>
#include <vector>

#include "jstat_like/common/entry_watch.hpp"
#include "jstat_like/runtimes/counters.hpp"

namespace pdstat::published {

/// Follows the spaces that the runtime has declared.
class Spaces {
public:
    /// Sets the pools, the heap and what is outside it. A sum is unknown while one of its spaces is.
    void read(const Counters& counters, RuntimeMemory& memory);

private:
    /// A space with a name of the runtime's own.
    struct Named {
        std::string name, used, capacity;
        MemoryArea area;
    };

    void find_named(const perfdata::Snapshot& snapshot);
    void read_named(const Counters& counters, std::vector<MemoryPool>& pools) const;

    EntryWatch entries_;
    std::vector<Named> named_;
};

}  // namespace pdstat::published
