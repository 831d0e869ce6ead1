#include "jstat_like/views/serve/application_series.hpp"

#include <algorithm>
#include <span>
#include <unordered_set>

#include "jstat_like/views/serve/metric_name.hpp"

namespace pdstat::serve {
namespace {

std::span<const CounterKind> kinds_in(const ApplicationFigures& figures) {
    return figures.kinds ? std::span{*figures.kinds} : std::span<const CounterKind>{};
}

/// The length of a family's description and lines, for a name of ordinary words.
std::size_t text_bytes(std::string_view name, std::string_view labels, std::size_t lines = 1) {
    constexpr std::size_t description = 80;
    constexpr std::size_t suffix_and_value = 32;
    return description + 2 * name.size() + lines * (name.size() + labels.size() + suffix_and_value);
}

std::size_t text_bytes(const Histogram& histogram, std::string_view labels) {
    return text_bytes(histogram.name, labels, histogram.buckets.size() + 3);
}

/// A gauge and a histogram may ask for the same name. The one that asks later gets a longer one.
std::shared_ptr<Family> application_family(Exposition& exposition, std::string name, MetricType type) {
    for (;; name += type == MetricType::histogram ? "_distribution" : "_value") {
        if (auto family = exposition.family(name, type, "One of the application's own figures.");
            family->type() == type) {
            return family;
        }
    }
}

}  // namespace

std::size_t ApplicationSeries::bytes_needed(const ApplicationFigures& figures, std::string_view labels) {
    std::size_t bytes = 0;
    for (const CounterKind& kind : kinds_in(figures)) {
        bytes += text_bytes(kind.name, labels);
    }
    for (const Histogram& histogram : figures.histograms) {
        bytes += text_bytes(histogram, labels);
    }
    return bytes;
}

std::size_t ApplicationSeries::add(const ApplicationFigures& figures, std::string_view labels,
                                   std::size_t room, Exposition& exposition) {
    const auto fits = [&room](std::size_t bytes) {
        const bool does = bytes <= room;
        room = does ? room - bytes : 0;
        return does;
    };
    const std::span<const CounterKind> kinds = kinds_in(figures);
    std::size_t counters = 0;
    while (counters < kinds.size() && fits(text_bytes(kinds[counters].name, labels))) {
        ++counters;
    }
    add_counters(figures, labels, counters, exposition);

    std::vector<std::shared_ptr<Family>> families;
    for (const Histogram& histogram : figures.histograms) {
        if (fits(text_bytes(histogram, labels))) {
            auto family = application_family(exposition, metric_name({histogram.name, histogram.units}),
                                             MetricType::histogram);
            const bool is_labelled = std::ranges::contains(families, family);
            family->add({labels, is_labelled ? key_label("counter", histogram.name) : ""}, histogram);
            families.push_back(std::move(family));
        }
    }
    histograms_ = std::move(families);
    return kinds.size() - counters + figures.histograms.size() - histograms_.size();
}

void ApplicationSeries::add_counters(const ApplicationFigures& figures, std::string_view labels,
                                     std::size_t count, Exposition& exposition) {
    const std::span<const CounterKind> kinds = kinds_in(figures).first(count);
    if (kinds_ != figures.kinds || counters_.size() != count) {
        std::vector<Series> planned;
        planned.reserve(count);
        std::unordered_set<const Family*> taken;
        for (const CounterKind& kind : kinds) {
            auto family = application_family(exposition, metric_name(kind),
                                             kind.is_total ? MetricType::counter : MetricType::gauge);
            const bool is_labelled = !taken.insert(family.get()).second;
            planned.push_back({std::move(family), is_labelled});
        }
        counters_ = std::move(planned);
        kinds_ = figures.kinds;
    }
    for (std::size_t at = 0; at < count; ++at) {
        const auto& [family, is_labelled] = counters_[at];
        const std::string key = is_labelled ? key_label("counter", kinds[at].name) : "";
        const std::int64_t value = figures.values.at(at);
        if (kinds[at].units != perfdata::Units::ticks) {
            family->add({labels, key}, value);
        } else if (figures.ticks_per_second > 0) {
            family->add({labels, key},
                        static_cast<double>(value) / static_cast<double>(figures.ticks_per_second));
        }
    }
}

}  // namespace pdstat::serve
