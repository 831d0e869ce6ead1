#include "jstat_like/views/why/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "jstat_like/common/json.hpp"
#include "jstat_like/common/text.hpp"
#include "jstat_like/common/times.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::why {
namespace {

std::string evidence_lines(const std::vector<Evidence>& evidence) {
    std::string lines;
    for (const Evidence& item : evidence) {
        lines += fmt::format("     {:<36}{:>10}\n", item.label, value_text(item.unit, item.figure));
    }
    return lines;
}

std::string paragraph(std::string start, std::string_view text) {
    return fmt::format("{}\n", fmt::join(wrapped(std::move(start), text, 80), "\n"));
}

void add_figures(JsonObject& object, const std::vector<Evidence>& evidence) {
    JsonObject figures;
    JsonObject bounds;
    for (const auto& [key, label, unit, figure] : evidence) {
        const bool is_whole = unit == Evidence::Unit::bytes || unit == Evidence::Unit::bytes_per_second;
        figures.add(key, is_whole ? std::round(figure.value) : std::round(figure.value * 1e6) / 1e6);
        if (figure.bound != Bound::exact) {
            bounds.add(key, word_for(figure.bound));
        }
    }
    object.add("figures", bounds.empty() ? figures : figures.add("bounds", bounds));
}

template <typename Item, typename Writer>
std::string json_list(const std::vector<Item>& items, Writer object_of) {
    std::vector<std::string> objects;
    objects.reserve(items.size());
    for (const Item& item : items) {
        objects.push_back(object_of(item).text());
    }
    return fmt::format("[{}]", fmt::join(objects, ","));
}

JsonObject finding_object(const Finding& finding) {
    JsonObject object;
    object.add("id", finding.id)
        .add("summary", finding.summary)
        .add("evidence", evidence_text(finding.evidence))
        .add("remedy", finding.remedy);
    add_figures(object, finding.evidence);
    if (finding.during) {
        object.add("since", seconds_since_1970(finding.during->first))
            .add("until", seconds_since_1970(finding.during->second));
    }
    return object;
}

JsonObject unjudged_object(const Unjudged& unjudged) {
    const std::vector<std::string> ids{unjudged.ids.begin(), unjudged.ids.end()};
    return JsonObject{}.add("ids", ids).add("reason", unjudged.reason);
}

}  // namespace

std::vector<std::string> wrapped(std::string start, std::string_view text, std::size_t width) {
    std::vector lines{std::move(start)};
    while (!text.empty()) {
        const std::string_view word = perfdata::os::take_until(text, ' ');
        if (lines.back().size() + 1 + word.size() > width) {
            lines.emplace_back("  ");
        }
        lines.back().append(" ").append(word);
    }
    return lines;
}

std::string value_text(Evidence::Unit unit, const Figure<double>& figure) {
    const std::string mark{mark_of(figure.bound)};
    const std::optional value{figure.value};
    switch (unit) {
        case Evidence::Unit::share:
            return mark + percent_text(value) + '%';
        case Evidence::Unit::bytes:
            return mark + size_text(value);
        case Evidence::Unit::bytes_per_second:
            return mark + size_text(value) + "/s";
        case Evidence::Unit::seconds:
            return mark + time_text(Seconds{figure.value});
        case Evidence::Unit::cores:
            return mark + cores_text(value);
        default:
            return fmt::format("{}{:.0f}", mark, figure.value);
    }
}

std::string evidence_text(const std::vector<Evidence>& evidence) {
    std::string text;
    for (const Evidence& item : evidence) {
        text +=
            fmt::format("{}{} {}", text.empty() ? "" : "; ", item.label, value_text(item.unit, item.figure));
    }
    return text;
}

std::string summary_text(const Finding& finding) {
    return finding.during
               ? fmt::format("{} It was worst from {} to {}.", finding.summary,
                             date_and_time_text(finding.during->first), clock_text(finding.during->second))
               : finding.summary;
}

std::string heading_text(const Observation& observation) {
    const Sample& sample = observation.latest();
    const Description& about = sample.description;
    const Period whole = observation.whole();
    return printable(fmt::format("{} {} ({}{}{}), watched for {} until {}{}", sample.key.pid,
                                 about.service_name, about.runtime, about.collector.empty() ? "" : ", ",
                                 about.collector, time_text(whole.elapsed), date_and_time_text(sample.time),
                                 observation.ended() ? ", when it ended" : ""));
}

std::string text_report(const Observation& observation, const Diagnosis& diagnosis) {
    std::string text = fmt::format("{}\n\n{}\n", heading_text(observation), diagnosis.verdict);
    for (int rank = 1; const Finding& finding : diagnosis.findings) {
        text += '\n' + paragraph(fmt::format("{}. {}:", rank++, finding.id), summary_text(finding)) +
                evidence_lines(finding.evidence) + paragraph("   Remedy:", finding.remedy);
    }
    text += "\nKey figures:\n" + evidence_lines(diagnosis.key_figures) + '\n' +
            paragraph("Heap advice:", diagnosis.advice.text);
    for (const Unjudged& unjudged : diagnosis.unjudged) {
        text +=
            paragraph("Not judged:", fmt::format("{}. {}", fmt::join(unjudged.ids, ", "), unjudged.reason));
    }
    return text;
}

std::string json_report(const Observation& observation, const Diagnosis& diagnosis) {
    const Sample& sample = observation.latest();
    JsonObject object;
    object.add("pid", sample.key.pid)
        .add("time", seconds_since_1970(sample.time))
        .add("service_name", sample.description.service_name)
        .add("watched_seconds", std::round(observation.whole().elapsed.count() * 1000) / 1000)
        .add("verdict", diagnosis.verdict)
        .add_raw("findings", json_list(diagnosis.findings, finding_object))
        .add_raw("not_judged", json_list(diagnosis.unjudged, unjudged_object))
        .add("advised_max_heap_bytes", diagnosis.advice.max_heap)
        .add("heap_advice", diagnosis.advice.text);
    add_figures(object, diagnosis.key_figures);
    return object.line();
}

}  // namespace pdstat::why
