#include "perfdata/writer/process_state.hpp"

#include <pthread.h>

#include <vector>

namespace perfdata::detail {
namespace {

struct ProcessState {
    std::mutex mutex;
    std::vector<std::shared_ptr<void>> retired;
    std::vector<std::shared_ptr<void>> kept;
};

ProcessState& state() {
    static ProcessState* const instance = [] {
        const auto unlock = [] { state().mutex.unlock(); };
        auto* fresh = new ProcessState;
        ::pthread_atfork([] { state().mutex.lock(); }, unlock, unlock);
        return fresh;
    }();
    return *instance;
}

}  // namespace

std::unique_lock<std::mutex> lock_writer() { return std::unique_lock{state().mutex}; }

void retire(std::shared_ptr<void> memory) noexcept {
    try {
        const auto lock = lock_writer();
        state().retired.push_back(std::move(memory));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): it goes with its last handle instead
    }
}

void release_retired() {
    std::vector<std::shared_ptr<void>> released;  // destroyed after the lock
    const auto lock = lock_writer();
    released.swap(state().retired);
}

void keep_forever(std::shared_ptr<void> object) {
    const auto lock = lock_writer();
    state().kept.push_back(std::move(object));
}

}  // namespace perfdata::detail
