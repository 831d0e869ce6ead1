/* How a counter's cells are added to, for the inline functions of both APIs. Programs call none of this. */
#ifndef PERFDATA_CELLS_H
#define PERFDATA_CELLS_H

/* NOLINTBEGIN(modernize-*): this header is C */
#include <perfdata/export.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Marks a definition that serves only for inlining: it gives the caller's program no symbol. */
#define PERFDATA_INLINE extern __inline__ __attribute__((__gnu_inline__))

/* A counter is the sum of several cells, one in each lane, and each thread takes a lane for itself. This is
 * the distance from a counter's first cell to the calling thread's, or zero while the thread has no lane. */
PERFDATA_EXPORT extern __thread size_t perfdata_detail_lane_offset __attribute__((tls_model("initial-exec")));

/* Takes a lane for this thread if one is free, and adds to the cell that all threads share. */
PERFDATA_EXPORT __attribute__((nothrow)) void perfdata_detail_add_without_lane(int64_t* cells,
                                                                               int64_t amount);

/* Adds to the counter whose first cell is `cells`, unless the amount is negative. */
PERFDATA_INLINE __attribute__((always_inline)) void perfdata_detail_add(int64_t* cells, int64_t amount) {
    const size_t lane = perfdata_detail_lane_offset;
    if (__builtin_expect(amount < 0, 0)) {
        return;
    }
    if (__builtin_expect(lane == 0, 0)) {
        perfdata_detail_add_without_lane(cells, amount);
        return;
    }
#ifdef __x86_64__
    /* One instruction, which a signal cannot split. No other thread writes this cell. */
    __asm__ __volatile__("addq %1, %0" : "+m"(cells[lane]) : "er"(amount));
#else
    __atomic_store_n(&cells[lane], __atomic_load_n(&cells[lane], __ATOMIC_RELAXED) + amount,
                     __ATOMIC_RELAXED);
#endif
}

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
