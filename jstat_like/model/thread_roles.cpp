#include "jstat_like/model/thread_roles.hpp"

#include <algorithm>
#include <array>

#include "perfdata/format/names.hpp"

namespace pdstat {
namespace {

using enum ThreadGroup;
using enum Collector;

constexpr std::string_view vm_thread = "VM Thread";
constexpr std::size_t longest_thread_name = 15;

template <typename... Members>
constexpr unsigned set_of(Members... members) {
    return ((1U << static_cast<unsigned>(members)) | ...);
}
constexpr unsigned any = ~0U;

enum class Naming : std::uint8_t {
    at_start,  // begins with the text, and starts before the VM thread
    single,    // the text, and there is one
    numbered,  // the text and 0, 1, 2 and so on
    shared,    // the text, for any number of threads
};

struct Rule {
    std::string_view text;
    Naming naming;
    unsigned collectors;
    ThreadGroup group;
    unsigned blurs = 0;
};

// The first rule that fits wins. The kernel cuts names at 15 bytes.
constexpr auto rules = std::to_array<Rule>({
    {vm_thread, Naming::single, any, vm},
    {"C1 CompilerThre", Naming::shared, any, jit_compiler},
    {"C2 CompilerThre", Naming::shared, any, jit_compiler},
    {"JVMCI CompilerT", Naming::shared, any, jit_compiler},
    {"JVMCI-native Co", Naming::shared, any, jit_compiler},
    {"Sweeper thread", Naming::single, any, jit_compiler},
    {"StringDedupThre", Naming::single, any, conc_dedup},
    {"StringDedupProc", Naming::at_start, any, conc_dedup},
    {"String Deduplic", Naming::at_start, any, conc_dedup},
    {"G1 StrDedup", Naming::at_start, any, conc_dedup},
    {"StrDedup", Naming::at_start, any, conc_dedup},

    {"GC Thread#", Naming::numbered, set_of(parallel, cms, g1), parallel_workers},
    {"ParGC Thread#", Naming::numbered, set_of(parallel), parallel_workers},
    {"GC task thread#", Naming::at_start, set_of(parallel), parallel_workers},
    {"Gang worker#", Naming::at_start, set_of(cms, g1), other, set_of(parallel_workers, conc_mark)},

    {"CMS Main Thread", Naming::at_start, set_of(cms), conc_mark},
    {"Concurrent Mark", Naming::at_start, set_of(cms), conc_mark},
    {"CMS Thread#", Naming::numbered, set_of(cms), conc_mark},

    {"G1 Main ", Naming::at_start, set_of(g1), conc_mark},
    {"G1 Marker#", Naming::at_start, set_of(g1), conc_mark},
    {"G1 Conc#", Naming::numbered, set_of(g1), conc_mark},
    {"G1 Refine#", Naming::numbered, set_of(g1), conc_refine},
    {"G1 Concurrent R", Naming::at_start, set_of(g1), conc_refine},
    {"G1 Service", Naming::at_start, set_of(g1), service},
    {"G1 Young RemSet", Naming::at_start, set_of(g1), service},
    {"Unknown Thread", Naming::at_start, set_of(g1), other, set_of(conc_refine, service)},
    {"G1 ", Naming::at_start, set_of(g1), other},

    {"ZWorker", Naming::at_start, set_of(zgc), workers},
    {"XWorker", Naming::at_start, set_of(zgc), workers},
    {"ZDriver", Naming::at_start, set_of(zgc), control},
    {"XDriver", Naming::at_start, set_of(zgc), control},
    {"ZDirector", Naming::at_start, set_of(zgc), control},
    {"XDirector", Naming::at_start, set_of(zgc), control},
    {"Z", Naming::at_start, set_of(zgc), service},
    {"X", Naming::at_start, set_of(zgc), service},
    {"RuntimeWorker#", Naming::numbered, set_of(zgc), parallel_workers},

    {"Shenandoah GC T", Naming::shared, set_of(shenandoah), workers},
    {"Safepoint Clean", Naming::shared, set_of(shenandoah), parallel_workers},
    {"Shenandoah Cont", Naming::at_start, set_of(shenandoah), control},
    {"Shenandoah Regu", Naming::at_start, set_of(shenandoah), control},
    {"Shenandoah ", Naming::at_start, set_of(shenandoah), service},
});

bool is_next_in_numbering(const Rule& rule, std::string_view name,
                          const std::vector<std::string_view>& elders) {
    const std::string next =
        std::string{rule.text} + std::to_string(std::ranges::count_if(elders, [&](std::string_view elder) {
            return elder.starts_with(rule.text);
        }));
    return name == std::string_view{next}.substr(0, longest_thread_name);
}

bool fits(const Rule& rule, std::string_view name, const std::vector<std::string_view>& elders) {
    const auto has_elder = [&](std::string_view elder) { return std::ranges::count(elders, elder) > 0; };
    switch (rule.naming) {
        case Naming::at_start:
            return !has_elder(vm_thread);
        case Naming::single:
            return name == rule.text && !has_elder(name);
        case Naming::numbered:
            return !has_elder(vm_thread) || is_next_in_numbering(rule, name, elders);
        case Naming::shared:
            return name == rule.text;
    }
    return false;
}

}  // namespace

std::string_view group_name(ThreadGroup group) {
    namespace names = perfdata::names::group;
    constexpr std::array<std::string_view, thread_group_count> by_group{
        names::parallel_workers, names::workers, names::conc_mark, names::conc_refine, names::control,
        names::service,          names::other,   names::vm,        names::conc_dedup,  names::jit_compiler};
    return by_group.at(static_cast<std::size_t>(group));
}

ThreadGroups expected_groups(Collector collector) {
    constexpr unsigned always = set_of(vm, jit_compiler);
    switch (collector) {
        case parallel:
            return always | set_of(parallel_workers);
        case cms:
            return always | set_of(parallel_workers, conc_mark);
        case g1:
            return always | set_of(parallel_workers, conc_mark, conc_refine, service);
        case zgc:
        case shenandoah:
            return always | set_of(workers, control);
        default:
            return always;
    }
}

std::optional<ThreadRole> thread_role(Collector collector, std::string_view name,
                                      const std::vector<std::string_view>& elders) {
    const auto* rule = std::ranges::find_if(rules, [&](const Rule& candidate) {
        return (candidate.collectors & set_of(collector)) != 0 && name.starts_with(candidate.text) &&
               fits(candidate, name, elders);
    });
    return rule != rules.end() ? std::optional{ThreadRole{rule->group, rule->blurs}} : std::nullopt;
}

}  // namespace pdstat
