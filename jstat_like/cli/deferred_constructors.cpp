#include "jstat_like/cli/deferred_constructors.hpp"

#include <span>

using Constructor = void (*)();

// Both are null in a program that was linked without the script.
extern "C" [[gnu::weak]] const Constructor pdstat_deferred_begin[];
extern "C" [[gnu::weak]] const Constructor pdstat_deferred_end[];

namespace pdstat {

void run_deferred_constructors() {
    for (const Constructor constructor : std::span{pdstat_deferred_begin, pdstat_deferred_end}) {
        constructor();
    }
}

}  // namespace pdstat
