// Turns the header's inline functions into the library's definitions of them.
#define PERFDATA_INLINE_API
#include <perfdata/perfdata.h>

#include <atomic>
#include <string>

#include "perfdata/c_api/boundary.hpp"
#include "perfdata/c_api/region_handle.hpp"
#include "perfdata/writer/lanes.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the C API's name
struct perfdata_string {
    perfdata::PerfString string;
};

/// The C handle of a number is the address of its cell, which lives as long as its region.
struct perfdata::detail::Cells {
    using Variable = std::atomic<std::int64_t>;

    static perfdata_counter* handle(const PerfCounter& counter) noexcept {
        return reinterpret_cast<perfdata_counter*>(counter.cells_.get());
    }
    static perfdata_variable* handle(const PerfVariable& variable) noexcept {
        return reinterpret_cast<perfdata_variable*>(variable.cell_.get());
    }
};

namespace {

using namespace perfdata;
using namespace perfdata::c_api;
using detail::Cells;

RegionOptions options_of(const perfdata_region_options& chosen) {
    RegionOptions options{.open_in_background = chosen.open_in_background};
    if (chosen.threadless || chosen.period_ms != 0) {
        options.period = std::chrono::milliseconds{chosen.threadless ? 0 : chosen.period_ms};
    }
    if (chosen.capacity_bytes != 0) {
        options.capacity_bytes = chosen.capacity_bytes;
    }
    if (chosen.log != nullptr) {
        options.log = [chosen](LogLevel level, std::string_view message) {
            chosen.log(chosen.log_context, static_cast<perfdata_log_level>(level),
                       std::string{message}.c_str());
        };
    }
    return options;
}

}  // namespace

perfdata_status perfdata_region_open(const perfdata_region_options* options, perfdata_region** region) {
    return attempt(region, [&] {
        const auto opened = std::make_shared<perfdata_region>(
            options_of(options != nullptr ? *options : perfdata_region_options{}));
        opened->self = opened;
        return opened.get();
    });
}

void perfdata_region_close(perfdata_region* region) {
    if (region != nullptr) {
        region->region.close();
        auto lock = detail::lock_writer();
        std::shared_ptr<void> memory = std::move(region->self);
        lock.unlock();
        detail::retire(std::move(memory));
    }
}

void perfdata_region_publish(perfdata_region* region) {
    if (region != nullptr) {
        region->region.publish();
    }
}

perfdata_status perfdata_region_reopen(perfdata_region* region) {
    return attempt([&] { given(region)->region.reopen(); });
}

perfdata_status perfdata_region_reopen_from_zero(perfdata_region* region) {
    return attempt([&] { given(region)->region.reopen(Totals::from_zero); });
}

perfdata_status perfdata_region_status(perfdata_region* region) {
    return attempt([&] {
        if (const RegionStatus status = given(region)->region.status(); !status.ok()) {
            const bool is_full = status.placement == Placement::file && status.omitted > 0;
            throw Error{is_full ? Errc::limit_exceeded : Errc::system, status.problem};
        }
    });
}

perfdata_status perfdata_counter_create(perfdata_region* region, const char* name, perfdata_units units,
                                        perfdata_counter** counter) {
    return attempt(counter, [&] {
        return Cells::handle(given(region)->region.counter(given(name), narrowed<Units>(units)));
    });
}

int64_t perfdata_counter_value(const perfdata_counter* counter) {
    return counter != nullptr ? detail::lanes::sum(reinterpret_cast<const std::int64_t*>(counter)) : 0;
}

perfdata_status perfdata_variable_create(perfdata_region* region, const char* name, perfdata_units units,
                                         perfdata_variable** variable) {
    return attempt(variable, [&] {
        return Cells::handle(given(region)->region.variable(given(name), narrowed<Units>(units)));
    });
}

void perfdata_variable_add(perfdata_variable* variable, int64_t change) {
    if (variable != nullptr) {
        reinterpret_cast<Cells::Variable*>(variable)->fetch_add(change, std::memory_order_relaxed);
    }
}

int64_t perfdata_variable_value(const perfdata_variable* variable) {
    return variable != nullptr ? reinterpret_cast<const Cells::Variable*>(variable)->load() : 0;
}

perfdata_status perfdata_string_create(perfdata_region* region, const char* name, size_t max_bytes,
                                       perfdata_string** string) {
    return attempt(string, [&] {
        return given(region)->own<perfdata_string>(region->region.string(given(name), max_bytes));
    });
}

void perfdata_string_set(perfdata_string* string, const char* text) {
    if (string != nullptr) {
        string->string.set(text_or_empty(text));
    }
}

perfdata_status perfdata_constant_create(perfdata_region* region, const char* name, perfdata_units units,
                                         int64_t value) {
    return attempt([&] { given(region)->region.constant(given(name), narrowed<Units>(units), value); });
}

perfdata_status perfdata_text_constant_create(perfdata_region* region, const char* name, const char* text) {
    return attempt([&] { given(region)->region.constant(given(name), given(text)); });
}

perfdata_status perfdata_sampled_create(perfdata_region* region, const char* name, perfdata_units units,
                                        perfdata_variability variability, int64_t (*sample)(void* context),
                                        void* context) {
    return attempt([&] {
        given(region)->region.sampled(given(name), narrowed<Units>(units), narrowed<Variability>(variability),
                                      [call = given(sample), context] { return call(context); });
    });
}
