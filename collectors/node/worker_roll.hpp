#pragma once

#include <cstdint>
#include <mutex>
#include <set>

namespace perfdata::node {

/// The ids of the Workers that have loaded the addon. A Worker with options of its own may not, and only the
/// thread that started it can notice that. Any thread may call these.
class WorkerRoll {
public:
    void add(std::int64_t id) {
        const std::scoped_lock lock{mutex_};
        ids_.insert(id);
    }

    /// Whether that Worker was added. It is forgotten.
    [[nodiscard]] bool take(std::int64_t id) {
        const std::scoped_lock lock{mutex_};
        return ids_.erase(id) > 0;
    }

private:
    std::mutex mutex_;
    std::set<std::int64_t> ids_;
};

}  // namespace perfdata::node
