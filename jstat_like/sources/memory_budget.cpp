#include "jstat_like/sources/memory_budget.hpp"

namespace pdstat {

bool MemoryBudget::Part::fit(const Sample& sample, std::size_t region_bytes) {
    // The copy of the region with its index, then the names of the application's counters, which are kept
    // apart, and what any process needs.
    std::size_t bytes = region_bytes + region_bytes / 2 + std::size_t{12} * 1024;
    if (sample.application.kinds) {
        for (const CounterKind& kind : *sample.application.kinds) {
            bytes += 2 * sizeof kind + kind.name.size();
        }
    }
    return budget_->exchange(*this, sample.description.user, bytes);
}

bool MemoryBudget::exchange(Part& part, const std::string& user, std::size_t bytes) {
    const std::scoped_lock lock{mutex_};
    if (const auto before = spent_by_user_.find(part.user_); before != spent_by_user_.end()) {
        spent_ -= part.bytes_;
        before->second -= part.bytes_;
        if (before->second == 0) {
            spent_by_user_.erase(before);
        }
    }
    part.bytes_ = 0;
    const auto others = spent_by_user_.find(user);
    const std::size_t by_user = others != spent_by_user_.end() ? others->second : 0;
    if (bytes == 0 || spent_ + bytes > bytes_ || by_user + bytes > bytes_ / 2) {
        return false;
    }
    part.user_ = user;
    spent_by_user_[user] += bytes;
    spent_ += bytes;
    part.bytes_ = bytes;
    return true;
}

}  // namespace pdstat
