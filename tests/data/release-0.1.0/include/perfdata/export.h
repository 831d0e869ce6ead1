#ifndef PERFDATA_EXPORT_H
#define PERFDATA_EXPORT_H

/* Marks what the shared library exports. Everything else is hidden. */
#define PERFDATA_EXPORT __attribute__((visibility("default")))

#endif
