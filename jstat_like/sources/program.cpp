#include "jstat_like/sources/program.hpp"

#include "jstat_like/counters/sorted_counters.hpp"
#include "jstat_like/sources/kernel/cgroup_names.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/process.hpp"

namespace pdstat {
namespace {

/// The name that the process gives itself for OpenTelemetry. Nothing else of its environment is kept.
std::string telemetry_name(pid_t pid) {
    constexpr std::string_view variable = "OTEL_SERVICE_NAME=";
    const std::string environment = perfdata::proc::read_whole(perfdata::proc::Path{pid, "environ"}.c_str());
    for (std::string_view rest = environment; !rest.empty();) {
        if (const std::string_view entry = perfdata::os::take_until(rest, '\0');
            entry.starts_with(variable)) {
            return std::string{entry.substr(variable.size())};
        }
    }
    return "";
}

std::vector<RawCounter> list_raw_counters(const perfdata::Snapshot& region) {
    std::vector<RawCounter> counters;
    for (const perfdata::Entry& entry : SortedCounters{region}.all()) {
        counters.push_back({std::string{entry.name},
                            entry.is_text() ? std::string{entry.text} : std::to_string(entry.integer),
                            entry.is_text()});
    }
    return counters;
}

}  // namespace

void Program::read(const Look& look, const std::string& cgroups, Sample& sample) {
    const std::size_t hash = std::hash<std::string>{}(cgroups);
    if (std::exchange(cgroups_hash_, hash) != hash || !is_described_ || runtime_->has_new_names(look)) {
        describe(look, cgroups);
    }
    sample.description = description_;
    sample.launch = launch_;
    runtime_->read(look, sample);
    if (wanted_.raw_counters && look.region != nullptr) {
        sample.raw_counters = [region = std::make_shared<const perfdata::Snapshot>(*look.region)] {
            return list_raw_counters(*region);
        };
    }
}

void Program::describe(const Look& look, const std::string& cgroups) {
    const bool is_named = wanted_.names && look.pid != 0;
    Description description;
    Launch launch{.command_line =
                      is_named ? perfdata::proc::read_command_line(look.pid) : std::vector<std::string>{}};
    is_described_ = runtime_->describe(look, description, launch);
    if (is_named) {
        description.container_id = container_id(cgroups);
        description.pod_uid = pod_uid(cgroups);
        if (std::string name = telemetry_name(look.pid); !name.empty()) {
            description.service_name = std::move(name);
        }
    }
    for (const std::string& otherwise : {systemd_service(cgroups), description.name}) {
        description.service_name = description.service_name.empty() ? otherwise : description.service_name;
    }
    for (std::string* text : {&description.name, &description.short_name, &description.service_name,
                              &description.runtime, &description.product, &description.vendor,
                              &description.version, &description.collector, &description.container_id}) {
        text->resize(std::min(text->size(), longest_name));
    }
    description_ = std::move(description);
    launch_ = std::make_shared<const Launch>(std::move(launch));
}

}  // namespace pdstat
