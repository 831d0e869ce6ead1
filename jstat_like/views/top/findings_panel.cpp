#include "jstat_like/views/top/findings_panel.hpp"

#include <fmt/format.h>

#include <utility>

#include "jstat_like/analysis/diagnosis.hpp"
#include "jstat_like/analysis/thresholds.hpp"
#include "jstat_like/views/figure_text.hpp"
#include "jstat_like/views/why/report.hpp"

namespace pdstat::top {

Lines findings_panel(const Observation& observation, std::size_t width) {
    const Diagnosis diagnosis = diagnose(observation, threshold::default_gc_target);
    const Seconds watched = observation.whole().elapsed;
    Lines all{{{fit(fmt::format("FINDINGS, after {}  {}", time_text(watched), diagnosis.verdict), width),
                Style::heading}}};
    const auto add = [&](std::string start, std::string_view text, Style style) {
        for (std::string& line : why::wrapped(std::move(start), text, width)) {
            all.push_back({{std::move(line), style}});
        }
    };
    for (const Finding& finding : diagnosis.findings) {
        add(fmt::format("{}:", finding.id), why::summary_text(finding), Style::warning);
        add("  ", why::evidence_text(finding.evidence), Style::plain);
        add("   Remedy:", finding.remedy, Style::accent);
    }
    return all;
}

}  // namespace pdstat::top
