#include <perfdata/perfdata.h>
#include <perfdata/histogram.hpp>

#include <chrono>

#include "perfdata/c_api/boundary.hpp"
#include "perfdata/c_api/region_handle.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name
struct perfdata_histogram {
    perfdata::PerfHistogram histogram;
};

perfdata_status perfdata_histogram_create(perfdata_region* region, const char* name, perfdata_units units,
                                          const int64_t* bounds, size_t bound_count,
                                          perfdata_histogram** histogram) {
    using perfdata::c_api::given;
    return perfdata::c_api::attempt(histogram, [&] {
        return given(region)->own<perfdata_histogram>(region->region.histogram(
            given(name), perfdata::c_api::narrowed<perfdata::Units>(units), {given(bounds), bound_count}));
    });
}

void perfdata_histogram_record(perfdata_histogram* histogram, int64_t value) {
    if (histogram != nullptr) {
        histogram->histogram.record(value);
    }
}

int64_t perfdata_timer_start() {
    return std::chrono::nanoseconds{std::chrono::steady_clock::now().time_since_epoch()}.count();
}

void perfdata_timer_stop(perfdata_histogram* histogram, int64_t started) {
    perfdata_histogram_record(histogram, perfdata_timer_start() - started);
}
