#include "jstat_like/views/why/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "jstat_like/common/times.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/why/html.hpp"
#include "jstat_like/views/why/report.hpp"

namespace pdstat::why {
namespace {

// A chart's size, and the edges of its plot, in SVG's units.
constexpr double chart_width = 1000, chart_height = 140;
constexpr double plot_left = 64, plot_right = 992, plot_top = 8, plot_bottom = 118;
/// The page's style sheet defines this many colours.
constexpr std::size_t colours = 8;

/// One figure of each slice.
struct Curve {
    std::string name;
    std::function<MaybeFigure<double>(const Period&)> of;
    bool is_limit = false;
};

Curve curve_of(std::string name, TimeMean Period::* mean) {
    return {std::move(name), [mean](const Period& slice) { return (slice.*mean).figure(); }};
}

Curve curve_of(std::string name, std::optional<Bytes> Period::* size, bool is_limit = false) {
    return {std::move(name), [size](const Period& slice) { return as_number(figure_of(slice.*size)); },
            is_limit};
}

Curve curve_of(std::string name, std::optional<HeapReading> Period::* member) {
    return {std::move(name), [member](const Period& slice) {
                const std::optional<HeapReading>& reading = slice.*member;
                return reading ? as_number(reading->bytes) : std::nullopt;
            }};
}

/// The least round number that is not below `most`, whose half is round too.
double axis_top(Evidence::Unit unit, double most) {
    const bool is_size = unit == Evidence::Unit::bytes || unit == Evidence::Unit::bytes_per_second;
    most = std::max(most, is_size ? 1024 : 0.001);
    const double scale = is_size ? std::exp2(10 * std::floor(std::log2(most) / 10)) : 1;
    const double decade = scale * std::pow(10, std::floor(std::log10(most / scale)));
    for (const double step : {1.0, 1.2, 1.6, 2.0, 3.0, 4.0, 6.0, 8.0}) {
        if (step * decade >= most) {
            return step * decade;
        }
    }
    return 10 * decade;
}

double y_of(double value, double top) { return plot_bottom - (plot_bottom - plot_top) * value / top; }

std::string pause_name(const PauseLabel& label) {
    if (label.kind == PauseKind::safepoint) {
        return "safepoint";
    }
    const std::string collector = label.collector.empty() ? "collection" : label.collector;
    return label.cause.empty() ? collector : fmt::format("{}: {}", collector, label.cause);
}

class ChartWriter {
public:
    explicit ChartWriter(const Observation& observation)
        : observation_{&observation},
          begin_{std::ranges::min(observation.slices(), {}, &Period::begin).begin},
          end_{std::ranges::max(observation.slices(), {}, &Period::end).end} {
        // A process may pause again between its last sample and its end.
        for (const PauseMark& mark : observation.marks()) {
            end_ = std::max(end_, mark.end);
        }
    }

    /// The position and the time of each slice, for the page's script.
    [[nodiscard]] std::string time_attributes() const {
        std::string places;
        std::string times;
        for (const Period& slice : observation_->slices()) {
            places += fmt::format("{:.1f}|", x_of(slice.end));
            times += date_and_time_text(slice.end) + '|';
        }
        return fmt::format(R"(data-places="{}" data-times="{}")", places, times);
    }

    [[nodiscard]] std::string lines(std::string_view title, Evidence::Unit unit,
                                    std::vector<Curve> curves) const {
        const auto& slices = observation_->slices();
        std::erase_if(curves, [&](const Curve& curve) {
            return std::ranges::none_of(slices,
                                        [&](const Period& slice) { return curve.of(slice).has_value(); });
        });
        double most = unit == Evidence::Unit::share ? 1 : 0;
        for (const Curve& curve : curves) {
            for (const Period& slice : slices) {
                most = std::max(most, value_of(curve.of(slice)).value_or(0));
            }
        }
        const double top = axis_top(unit, most);
        std::string legend;
        std::string drawing;
        for (std::size_t index = 0; index < curves.size(); ++index) {
            const Curve& curve = curves[index];
            const std::string style = curve.is_limit ? "limit" : fmt::format("c{}", index % colours);
            std::string values;
            for (const Period& slice : slices) {
                const auto figure = curve.of(slice);
                values += (figure ? html_text(value_text(unit, *figure)) : "-") + '|';
            }
            legend += fmt::format(R"(<span><i class="{}"></i>{} <b data-values="{}"></b></span>)", style,
                                  html_text(curve.name), values);
            drawing += fmt::format(R"(<path class="{}" d="{}"/>)", style, path_of(curve, top));
        }
        return figure(title, curves.empty() ? "<span>not known</span>" : legend, unit, top, drawing);
    }

    [[nodiscard]] std::string pauses() const {
        constexpr auto unit = Evidence::Unit::seconds;
        const std::vector<PauseMark> marks = observation_->marks();
        double most = 0;
        for (const PauseMark& mark : marks) {
            most = std::max(most, mark.length.value.count());
        }
        const double top = axis_top(unit, most);
        const std::vector<PauseLabel>& labels = observation_->labels();
        const Period whole = observation_->whole();
        std::string legend = labels.empty() ? "<span>none seen</span>" : "";
        for (std::size_t index = 0; index < whole.pauses.size(); ++index) {
            legend += fmt::format(
                R"(<span><i class="c{}"></i><span class="cause">{}</span> &times;{}</span>)", index % colours,
                html_text(pause_name(labels.at(index))), whole.pauses[index].count);
        }
        std::string drawing;
        for (const auto& [end, length, label] : marks) {
            drawing += fmt::format(
                R"(<circle class="c{}" cx="{:.1f}" cy="{:.1f}" r="2.5" data-cause="{}" data-text="{} at {}"/>)",
                label % colours, x_of(end), y_of(length.value.count(), top), label,
                html_text(value_text(unit, {length.value.count(), length.bound})), clock_text(end, true));
        }
        return figure(observation_->has_every_mark() ? "Pauses" : "Pauses (the longest of each moment)",
                      legend + R"(<b class="pause"></b>)", unit, top, drawing);
    }

private:
    [[nodiscard]] double x_of(WallTime time) const {
        const double part = Seconds{time - begin_} / std::max<Seconds>(end_ - begin_, Seconds{0.001});
        return plot_left + (plot_right - plot_left) * std::clamp(part, 0.0, 1.0);
    }

    /// Each value is drawn across its slice. The line breaks where a value or a time is missing.
    [[nodiscard]] std::string path_of(const Curve& curve, double top) const {
        std::string path;
        std::optional<WallTime> drawn_until;
        for (const Period& slice : observation_->slices()) {
            if (const auto figure = curve.of(slice)) {
                path += drawn_until == slice.begin ? "V" : fmt::format("M{:.1f} ", x_of(slice.begin));
                path += fmt::format("{:.1f}H{:.1f}", y_of(figure->value, top), x_of(slice.end));
                drawn_until = slice.end;
            }
        }
        return path;
    }

    [[nodiscard]] std::string figure(std::string_view title, std::string_view legend, Evidence::Unit unit,
                                     double top, std::string_view drawing) const {
        std::string axes;
        for (const double value : {0.0, top / 2, top}) {
            axes += fmt::format(
                R"(<line x1="{0}" x2="{1}" y1="{2}" y2="{2}"/><text x="{3}" y="{4}" text-anchor="end">{5}</text>)",
                plot_left, plot_right, y_of(value, top), plot_left - 6, y_of(value, top) + 4,
                value_text(unit, {value}));
        }
        constexpr int steps = 4;
        for (int step = 0; step <= steps; ++step) {
            const WallTime time = begin_ + (end_ - begin_) / steps * step;
            const std::string_view inner = step == steps ? "end" : "middle";
            axes += fmt::format(
                R"(<text x="{:.1f}" y="{}" text-anchor="{}">{}</text>)", x_of(time), chart_height - 6,
                step == 0 ? "start" : inner,
                end_ - begin_ > std::chrono::hours{12} ? date_and_time_text(time) : clock_text(time));
        }
        return fmt::format(
            R"(<figure><figcaption><strong>{0}</strong>{1}</figcaption><svg viewBox="0 0 {2} {3}" role="img" )"
            R"(aria-label="{0}">{4}{5}<line class="cursor" x1="-9" x2="-9" y1="{6}" y2="{7}"/></svg></figure>)"
            "\n",
            title, legend, chart_width, chart_height, axes, drawing, plot_top, plot_bottom);
    }

    const Observation* observation_;
    WallTime begin_, end_;
};

std::vector<Curve> cpu_curves(const Observation& observation) {
    std::vector curves{curve_of("process", &Period::cores), curve_of("all GC", &Period::gc_cores)};
    const Period whole = observation.whole();
    for (std::size_t index = 0; index < whole.group_cores.size(); ++index) {
        if (whole.group_cores[index].or_zero() > 0) {
            curves.push_back({observation.groups().at(index), [index](const Period& slice) {
                                  return index < slice.group_cores.size() ? slice.group_cores[index].figure()
                                                                          : std::nullopt;
                              }});
        }
    }
    return curves;
}

}  // namespace

std::string charts_of(const Observation& observation) {
    if (observation.slices().empty()) {
        return "";
    }
    using enum Evidence::Unit;
    const ChartWriter writer{observation};
    std::vector heap{curve_of("in use", &Period::most_used), curve_of("after GC", &Period::least_after_gc),
                     curve_of("live set", &Period::least_live), curve_of("committed", &Period::committed)};
    // A maximum far above the heap would flatten every other line.
    const auto max = as_number(figure_of(observation.latest().memory.heap.max));
    if (max && max->value < 8 * observation.whole().committed.or_zero()) {
        heap.push_back({"maximum", [max](const Period& /*slice*/) { return max; }, true});
    }
    return fmt::format(R"(<div class="charts" {}><p class="moment">Point at a chart to read its values.</p>)",
                       writer.time_attributes()) +
           writer.lines("Heap", bytes, heap) + writer.pauses() +
           writer.lines("CPU, in cores", cores, cpu_curves(observation)) +
           writer.lines("Saturation", share,
                        {curve_of("saturation", &Period::saturation), curve_of("stopped", &Period::stopped),
                         curve_of("throttled", &Period::throttled),
                         curve_of("stalled", &Period::allocation_stalled)}) +
           writer.lines("Allocation", bytes_per_second,
                        {curve_of("allocated", &Period::allocated_per_second)}) +
           writer.lines(
               "Memory", bytes,
               {curve_of("resident", &Period::most_resident), curve_of("cgroup", &Period::most_cgroup_memory),
                curve_of("limit", &Period::memory_limit, true)}) +
           "</div>\n";
}

}  // namespace pdstat::why
