/* Preloaded into a JVM, names its threads as other versions do. With UNNAMED set, those whose names start
   with it stay unnamed, as GC workers did in OpenJDK 8 before 2023. Otherwise long names are shortened as in
   JDK 26. */
#define _GNU_SOURCE  // NOLINT(bugprone-reserved-identifier)
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

/* The JVM has cut each name to this many bytes before we see it. */
enum { longest_name = 15 };  // NOLINT(readability-identifier-naming)

static const char* const whole_names[] = {"Shenandoah GC Threads#0",     "Shenandoah Control Thread",
                                          "Shenandoah Regulator Thread", "C1 CompilerThread0",
                                          "C2 CompilerThread0",          "StringDedupThread"};

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_setname_np(pthread_t self, const char* name) {
    (void)self;
    const char* unnamed = secure_getenv("UNNAMED");
    if (unnamed != NULL) {
        return strncmp(name, unnamed, strlen(unnamed)) == 0 ? 0 : prctl(PR_SET_NAME, name);
    }
    for (size_t at = 0; at < sizeof whole_names / sizeof *whole_names; ++at) {
        if (strncmp(name, whole_names[at], longest_name) == 0) {
            char shortened[longest_name + 1];
            (void)snprintf(shortened, sizeof shortened, "%.7s..%.6s", whole_names[at],
                           strchr(whole_names[at], 0) - 6);
            return prctl(PR_SET_NAME, shortened);
        }
    }
    return prctl(PR_SET_NAME, name);
}
