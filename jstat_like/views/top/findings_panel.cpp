#include "jstat_like/views/top/findings_panel.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "jstat_like/analysis/thresholds.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/why/report.hpp"

namespace pdstat::top {

void FindingsPanel::see(const Sample& sample) {
    const Sample& latest = observation_.latest();
    if (sample.key != latest.key || sample.uptime < latest.uptime) {
        observation_ = {};
    } else if (sample.uptime == latest.uptime) {
        return;
    }
    observation_.add(sample);
    diagnosis_ = diagnose(observation_, threshold::default_gc_target);
    watched_ = observation_.whole().elapsed;
}

Lines FindingsPanel::lines(std::size_t width) const {
    Lines all{{{fit(fmt::format("FINDINGS, after {}  {}", time_text(watched_), diagnosis_.verdict), width),
                Style::heading}}};
    const auto add = [&](std::string start, std::string_view text, Style style) {
        for (std::string& line : why::wrapped(std::move(start), text, width)) {
            all.push_back({{std::move(line), style}});
        }
    };
    for (const Finding& finding : diagnosis_.findings) {
        add(fmt::format("{}:", finding.id), why::summary_text(finding), Style::warning);
        add("  ", why::evidence_text(finding.evidence), Style::plain);
        add("   Remedy:", finding.remedy, Style::accent);
    }
    return all;
}

}  // namespace pdstat::top
