#include <gc/gc.h>

/// Returns the number of collections so far.
extern "C" unsigned long collect() {
    GC_INIT();
    GC_gcollect();
    return GC_get_gc_no();
}
