#include <perfdata/reader.hpp>

#include <fmt/format.h>

#include <variant>

#include "perfdata/finder/file_target.hpp"
#include "perfdata/finder/target.hpp"
#include "perfdata/proc/process.hpp"

namespace perfdata {
namespace {

Error about(pid_t pid, const Error& error) {
    return {error.code(), fmt::format("pid {}: {}", pid, error.what())};
}

Error about(const std::string& path, const Error& error) {
    return {error.code(), path + ": " + error.what()};
}

}  // namespace

struct __attribute__((visibility("hidden"))) Reader::State {
    std::variant<finder::Target, finder::FileTarget> target;
};

Reader::Reader(std::unique_ptr<State> state) noexcept : state_{std::move(state)} {}
Reader::Reader(Reader&& other) noexcept = default;
Reader& Reader::operator=(Reader&& other) noexcept = default;
Reader::~Reader() = default;

Reader Reader::attach(pid_t pid) try {
    return Reader{std::make_unique<State>(State{finder::Target{proc::process_of(pid), {}}})};
} catch (const Error& error) {
    throw about(pid, error);
}

Reader Reader::open(const std::string& path) try {
    return Reader{std::make_unique<State>(State{finder::FileTarget{path}})};
} catch (const Error& error) {
    throw about(path, error);
}

const Snapshot& Reader::sample() try {
    return std::visit([](auto& target) -> const Snapshot& { return target.sample(); }, state_->target);
} catch (const Error& error) {
    const auto process = pid();
    throw process ? about(*process, error)
                  : about(std::get<finder::FileTarget>(state_->target).path(), error);
}

std::optional<pid_t> Reader::pid() const noexcept {
    const auto* process = std::get_if<finder::Target>(&state_->target);
    return process != nullptr ? std::optional{process->pid()} : std::nullopt;
}

}  // namespace perfdata
