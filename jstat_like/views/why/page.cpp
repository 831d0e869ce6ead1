#include "jstat_like/views/why/page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "jstat_like/views/why/charts.hpp"
#include "jstat_like/views/why/html.hpp"
#include "jstat_like/views/why/report.hpp"

namespace pdstat::why {
namespace {

constexpr std::string_view page_head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>pdstat why</title>
<style>
:root { color-scheme: light dark; }
body { font: 14px/1.45 system-ui, sans-serif; max-width: 1000px; margin: 1.5em auto; padding: 0 1em; }
h1 { font-size: 1.6em; margin: 0; }
p { margin: .4em 0; overflow-wrap: anywhere; }
section + section { border-top: 2px solid #8886; margin-top: 2em; padding-top: 1.5em; }
article { border-left: 4px solid #d55e00; background: #8881; margin: .8em 0; padding: .3em 1em; }
.figures, figcaption { display: flex; flex-wrap: wrap; gap: .1em 1.3em; }
.quiet, .moment { color: GrayText; }
.moment { position: sticky; top: 0; background: Canvas; text-align: right; }
figure { margin: .5em 0; }
figcaption { font-size: 13px; }
figcaption b { display: inline-block; min-width: 4.6em; }
figcaption .pause { flex-basis: 100%; min-height: 1.45em; }
i { display: inline-block; width: .8em; height: .8em; margin-right: .35em; background: currentColor; }
text { font-size: 11px; fill: GrayText; }
line { stroke: #8884; }
path { fill: none; stroke: currentColor; stroke-width: 1.6; stroke-linecap: round; }
circle { fill: currentColor; opacity: .8; }
.cursor { stroke: GrayText; }
.limit { color: #888; stroke-dasharray: 6 5; }
.c0 { color: #0072b2; } .c1 { color: #d55e00; } .c2 { color: #009e73; } .c3 { color: #cc79a7; }
.c4 { color: #e69f00; } .c5 { color: #56b4e9; } .c6 { color: #8060d0; } .c7 { color: #a0a020; }
</style></head><body>
)";

constexpr std::string_view page_foot = R"(<script>
const nearest = (items, distance) =>
  items.reduce((best, item, index) => distance(item) < distance(items[best]) ? index : best, 0);
for (const charts of document.querySelectorAll('.charts')) {
  const all = selector => [...charts.querySelectorAll(selector)];
  const split = text => text.split('|').slice(0, -1);
  const places = split(charts.dataset.places).map(Number), times = split(charts.dataset.times);
  const readouts = all('[data-values]').map(element => [element, split(element.dataset.values)]);
  const pauses = all('circle').map(dot => ({x: dot.cx.baseVal.value, y: dot.cy.baseVal.value, dot}));
  const causes = all('.cause').map(element => element.textContent);
  for (const svg of all('svg')) svg.addEventListener('pointermove', event => {
    const {x, y} = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    const index = nearest(places, end => end >= x ? end - x : 1e4 + x - end);
    charts.querySelector('.moment').textContent = times[index];
    for (const [element, values] of readouts) element.textContent = values[index];
    for (const cursor of all('.cursor')) for (const end of ['x1', 'x2']) cursor.setAttribute(end, x);
    if (pauses.length > 0) {
      const height = svg.contains(pauses[0].dot) ? y : 0;
      const {dataset} = pauses[nearest(pauses, pause => Math.hypot(pause.x - x, (pause.y - height) / 4))].dot;
      charts.querySelector('.pause').textContent = `${dataset.text}, ${causes[dataset.cause]}`;
    }
  });
}
</script></body></html>
)";

std::string figure_list(const std::vector<Evidence>& evidence) {
    std::string items;
    for (const Evidence& item : evidence) {
        items += fmt::format("<span>{} <b>{}</b></span>", html_text(item.label),
                             html_text(value_text(item.unit, item.figure)));
    }
    return fmt::format("<p class=\"figures\">{}</p>\n", items);
}

}  // namespace

std::string section_of(const Observation& observation, const Diagnosis& diagnosis) {
    std::string html = fmt::format("<section><h1>{}</h1>\n<p class=\"quiet\">{}</p>\n",
                                   html_text(diagnosis.verdict), html_text(heading_text(observation)));
    for (const Finding& finding : diagnosis.findings) {
        html += fmt::format("<article><p><b>{}</b>: {}</p>\n{}<p><b>Remedy:</b> {}</p></article>\n",
                            finding.id, html_text(summary_text(finding)), figure_list(finding.evidence),
                            html_text(finding.remedy));
    }
    html += figure_list(diagnosis.key_figures);
    html += fmt::format("<p><b>Heap advice:</b> {}</p>\n", html_text(diagnosis.advice.text));
    for (const Unjudged& unjudged : diagnosis.unjudged) {
        html += fmt::format("<p class=\"quiet\">Not judged: {}. {}</p>\n", fmt::join(unjudged.ids, ", "),
                            html_text(unjudged.reason));
    }
    return html + charts_of(observation) + "</section>\n";
}

std::string page_of(const std::vector<std::string>& sections) {
    return fmt::format("{}{}{}", page_head, fmt::join(sections, ""), page_foot);
}

}  // namespace pdstat::why
