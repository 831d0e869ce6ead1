#pragma once

namespace perfdata::detail {

/// Whether this process has loaded `libjvm.so`. The JDK's tools take the file that bears a JVM's pid for the
/// JVM's own, and would refuse to attach if it were ours. Takes the writer's lock.
[[nodiscard]] bool is_jvm_loaded();

}  // namespace perfdata::detail
