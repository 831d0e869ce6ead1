#include "jstat_like/views/top/process_list.hpp"

#include <fmt/format.h>

#include <utility>

#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {
namespace {

std::string pid_on_host(pid_t pid, std::string_view host) {
    return fmt::format("{}{}{}", pid, host.empty() ? "" : "@", host);
}

std::string runtime_with_collector(const Description& description) {
    std::string runtime = description.runtime;
    if (!mentions(runtime, description.collector)) {
        runtime.append(runtime.empty() ? "" : " ").append(description.collector);
    }
    return runtime;
}

std::string text_cell(std::string_view text) { return text.empty() ? "-" : displayable(text); }

}  // namespace

void ProcessList::update(Frame frame) {
    rows_.clear();
    frame_ = std::move(frame);
    for (const Ended& ended : frame_.ended) {
        histories_.erase(ended.key);
    }
    for (const Sample& sample : frame_.samples) {
        History& history = histories_[sample.key];
        history.add(sample);
        if (sample.key == observed_) {
            observation_.add(sample);
        }
        const Description& description = sample.description;
        const bool has_service_name = description.service_name != description.name;
        rows_.push_back(
            {.sample = sample,
             .history = history,
             .pid = displayable(pid_on_host(sample.key.pid, sample.key.host)),
             .name = text_cell(has_service_name ? description.service_name : description.short_name),
             .user = text_cell(description.user),
             .runtime = text_cell(runtime_with_collector(description))});
    }
}

void ProcessList::restart() {
    update({});
    histories_.clear();
    observation_ = {};
}

void ProcessList::observe(const Sample& sample) {
    observed_ = sample.key;
    observation_ = {};
    observation_.add(sample);
}

std::string skipped_message(const Skipped& skipped) {
    return fmt::format("pid {}: {}", pid_on_host(skipped.pid, skipped.host), skipped.message);
}

}  // namespace pdstat::top
