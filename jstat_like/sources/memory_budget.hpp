// Keeps one user's processes from using up the memory of a pdstat that reads everybody's.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "jstat_like/sample/sample.hpp"

namespace pdstat {

/// The memory that may be spent on processes between frames. One user's may take half. For any thread.
class MemoryBudget {
public:
    explicit MemoryBudget(std::size_t bytes) : bytes_{bytes} {}

    /// One process's part, which it gives back when it is destroyed.
    class Part {
    public:
        explicit Part(std::shared_ptr<MemoryBudget> budget) : budget_{std::move(budget)} {}
        Part(const Part&) = delete;
        Part& operator=(const Part&) = delete;
        ~Part() { budget_->exchange(*this, {}, 0); }

        /// Makes the part as large as the sample needs, or leaves it empty and returns false.
        [[nodiscard]] bool fit(const Sample& sample, std::size_t region_bytes);
        /// The same for a process that gave no sample this time, but may have left that many bytes behind.
        [[nodiscard]] bool grow_to(std::size_t bytes) {
            return budget_->exchange(*this, user_, std::max(bytes, bytes_));
        }

    private:
        friend MemoryBudget;

        std::shared_ptr<MemoryBudget> budget_;
        std::string user_;
        std::size_t bytes_ = 0;
    };

private:
    bool exchange(Part& part, const std::string& user, std::size_t bytes);

    std::size_t bytes_;
    std::mutex mutex_;
    std::size_t spent_ = 0;
    std::map<std::string, std::size_t> spent_by_user_;
};

}  // namespace pdstat
