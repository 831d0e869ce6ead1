#include "collectors/readings.hpp"

#include "perfdata/format/names.hpp"
#include "perfdata/os/cpu_clock.hpp"
#include "perfdata/writer/process_state.hpp"

namespace perfdata::detail {

void Readings::publish_variable(std::string_view name, Units units, const std::int64_t& reading) const {
    names.sampled(name, units, Variability::variable, [&reading] { return reading; });
}

void Readings::publish_variable(std::string_view name, const std::chrono::nanoseconds& reading) const {
    names.sampled(name, Units::ticks, Variability::variable, [&reading] { return reading.count(); });
}

void Readings::publish_total(std::string_view name, Units units, const std::int64_t& reading) {
    add({std::string{name}, units, [&reading] { return reading; }});
}

void Readings::publish_total(std::string_view name, const std::chrono::nanoseconds& reading) {
    add({std::string{name}, Units::ticks, [&reading] { return reading.count(); }});
}

void Readings::publish_cpu_time(std::string_view name, const std::chrono::nanoseconds& reading) {
    if (os::read_cpu_clock(os::own_cpu_clock())) {
        publish_total(name, reading);
    }
}

void Readings::add(Total total) {
    names.sampled(total.name, total.units, Variability::monotonic, total.read);
    const auto lock = lock_writer();
    totals_.push_back(std::move(total));
}

void Readings::publish_inherited() {
    for (Total& total : totals_) {
        if (total.inherited) {
            total.inherited->set(total.read());
        } else if (total.read() != 0) {
            total.inherited =
                names.variable(std::string{names::inherited_prefix} + total.name, total.units, total.read());
        }
    }
}

}  // namespace perfdata::detail
