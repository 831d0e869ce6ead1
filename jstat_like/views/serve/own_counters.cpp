#include "jstat_like/views/serve/own_counters.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

namespace pdstat {
namespace {

using perfdata::Entry;
using perfdata::Units;
using namespace std::string_view_literals;

constexpr std::array runtime_prefixes{"sun."sv, "java."sv, "com.sun."sv, "jdk."sv,
                                      perfdata::names::publisher_prefix};
constexpr std::array reserved_prefixes{"jvm_"sv, "process_"sv, "pdstat_"sv, "perfdata_"sv, "scrape_"sv};
constexpr std::array reserved_suffixes{"_total"sv, "_count"sv, "_sum"sv, "_bucket"sv};

constexpr bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
constexpr bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_total(const Entry& entry) { return entry.variability == perfdata::Variability::monotonic; }

bool is_own(const Entry& entry) {
    return !entry.is_text() && std::ranges::none_of(runtime_prefixes, [&](auto prefix) {
        return entry.name.starts_with(prefix);
    });
}

/// Lower-case words, joined by single underscores.
std::string snake_case(std::string_view name) {
    std::string words;
    char previous = 0;
    bool word_ended = false;
    for (const char letter : name) {
        if (is_lower(letter) || is_digit(letter) || is_upper(letter)) {
            if (!words.empty() && (word_ended || (is_upper(letter) && is_lower(previous)))) {
                words += '_';
            }
            words += is_upper(letter) ? static_cast<char>(letter - 'A' + 'a') : letter;
            word_ended = false;
        } else {
            word_ended = true;
        }
        previous = letter;
    }
    return words;
}

std::string_view unit_suffix(Units units) {
    switch (units) {
        case Units::bytes:
            return "_bytes";
        case Units::ticks:
            return "_seconds";
        case Units::hertz:
            return "_hertz";
        default:
            return "";
    }
}

}  // namespace

std::string metric_name(const Entry& entry) {
    std::string name = snake_case(entry.name);
    if (name.empty()) {
        name = "unnamed";
    }
    if (is_total(entry) && name.ends_with("_total")) {
        name.resize(name.rfind('_'));
    }
    if (const std::string_view unit = unit_suffix(entry.units); !name.ends_with(unit)) {
        name += unit;
    }
    if (is_total(entry)) {
        name += "_total";
    } else if (std::ranges::any_of(reserved_suffixes, [&](auto suffix) { return name.ends_with(suffix); })) {
        name += "_value";
    }
    const bool reserved =
        is_digit(name[0]) || name == "up" ||
        std::ranges::any_of(reserved_prefixes, [&](auto prefix) { return name.starts_with(prefix); });
    return reserved ? "app_" + name : name;
}

void OwnCounters::add_series(const Counters& counters, std::string_view process_labels,
                             Exposition& exposition) {
    const perfdata::Snapshot& snapshot = counters.snapshot();
    if (entries_.changed(snapshot)) {
        plan(snapshot, exposition);
    }
    for (Series& series : series_) {
        const Entry entry = snapshot[series.position];
        const std::string key = series.labelled ? key_label("counter", entry.name) : "";
        const std::int64_t value = is_total(entry) ? series.total(entry.integer) : entry.integer;
        if (entry.units == Units::ticks) {
            series.family->add({process_labels, key}, counters.from_ticks(value));
        } else {
            series.family->add({process_labels, key}, value);
        }
    }
}

void OwnCounters::plan(const perfdata::Snapshot& snapshot, Exposition& exposition) {
    std::unordered_map<std::size_t, Rising<std::int64_t>> totals;
    for (const Series& series : series_) {
        totals[series.name_hash] = series.total;
    }
    series_.clear();
    dropped_ = 0;
    std::unordered_set<const Family*> taken;
    for (std::uint32_t position = 0; position < snapshot.size(); ++position) {
        const Entry entry = snapshot[position];
        if (!is_own(entry)) {
            continue;
        }
        if (series_.size() == most_own_counters || entry.name.empty() || entry.name.size() > longest_name) {
            ++dropped_;
            continue;
        }
        auto family =
            exposition.family(metric_name(entry), is_total(entry) ? MetricType::counter : MetricType::gauge,
                              "One of the application's own counters.");
        const bool labelled = !taken.insert(family.get()).second;
        const std::size_t hash = std::hash<std::string_view>{}(entry.name);
        series_.push_back({std::move(family), hash, totals[hash], position, labelled});
    }
    series_.shrink_to_fit();
}

}  // namespace pdstat
