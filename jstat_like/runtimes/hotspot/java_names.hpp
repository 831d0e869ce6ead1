#pragma once

#include <sys/types.h>

#include "jstat_like/runtimes/counters.hpp"
#include "jstat_like/runtimes/hotspot/gc_traits.hpp"
#include "jstat_like/sample/description.hpp"

namespace pdstat::hotspot {

/// Names a JVM by its counters and its command line. The contract is that of Runtime::describe().
bool describe_jvm(pid_t pid, const Counters& counters, const Jvm& jvm, Description& description,
                  Launch& launch);

}  // namespace pdstat::hotspot
