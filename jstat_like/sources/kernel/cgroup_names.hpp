// What the path of a process's cgroup says about it. Each takes the text of `/proc/PID/cgroup`, and gives an
// empty text if that does not say.
#pragma once

#include <string>
#include <string_view>

namespace pdstat {

/// The id or name by which its platform knows the innermost container.
[[nodiscard]] std::string container_id(std::string_view cgroups);

/// The uid of its Kubernetes pod.
[[nodiscard]] std::string pod_uid(std::string_view cgroups);

/// The systemd service that it belongs to, without `.service`.
[[nodiscard]] std::string systemd_service(std::string_view cgroups);

}  // namespace pdstat
