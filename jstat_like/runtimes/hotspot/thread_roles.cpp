#include "jstat_like/runtimes/hotspot/thread_roles.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace pdstat::hotspot {
namespace {

using enum ThreadGroup;
using enum GcFamily;

constexpr std::string_view vm_thread = "VM Thread";
constexpr std::size_t longest_thread_name = 15;

constexpr unsigned any = ~0U;

/// Which threads a rule's text stands for.
enum class Naming : std::uint8_t {
    at_start,   // begins with the text, and starts before the VM thread
    single,     // the text, and there is one
    numbered,   // the text and 0, 1, 2 and so on
    shared,     // the text, for any number of threads
    shortened,  // the text and 6 characters, of which the last is a digit, for any number of threads
};

struct Rule {
    std::string_view text;
    Naming naming;
    unsigned families;
    ThreadGroup group;
    unsigned possible_groups = 0;
};

// The first rule that fits wins. The kernel cuts names at 15 bytes. From JDK 26 the JVM shortens a longer one
// itself, to its first 7 characters, two dots and its last 6.
constexpr auto rules = std::to_array<Rule>({
    {vm_thread, Naming::single, any, vm},
    {"C1 CompilerThre", Naming::shared, any, jit_compiler},
    {"C2 CompilerThre", Naming::shared, any, jit_compiler},
    {"JVMCI CompilerT", Naming::shared, any, jit_compiler},
    {"JVMCI-native Co", Naming::shared, any, jit_compiler},
    {"C1 Comp..", Naming::shortened, any, jit_compiler},
    {"C2 Comp..", Naming::shortened, any, jit_compiler},
    {"JVMCI C..", Naming::shortened, any, jit_compiler},
    {"JVMCI-n..", Naming::shortened, any, jit_compiler},
    {"Sweeper thread", Naming::single, any, jit_compiler},
    {"StringDedupThre", Naming::single, any, conc_dedup},
    {"StringD..Thread", Naming::single, any, conc_dedup},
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
    {"G1 Refi..", Naming::shortened, set_of(g1), conc_refine},
    {"G1 Refinement W", Naming::shared, set_of(g1), conc_refine},
    {"G1 Refi", Naming::at_start, set_of(g1), conc_refine},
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
    {"Runtime..", Naming::shortened, set_of(zgc), parallel_workers},

    {"Shenandoah GC T", Naming::shared, set_of(shenandoah), workers},
    {"Safepoint Clean", Naming::shared, set_of(shenandoah), parallel_workers},
    {"Shenand..", Naming::shortened, set_of(shenandoah), workers},
    {"Safepoi..", Naming::shortened, set_of(shenandoah), parallel_workers},
    {"Shenand..Thread", Naming::at_start, set_of(shenandoah), control},
    {"Shenandoah Cont", Naming::at_start, set_of(shenandoah), control},
    {"Shenandoah Regu", Naming::at_start, set_of(shenandoah), control},
    {"Shenandoah ", Naming::at_start, set_of(shenandoah), service},
});

bool is_next_in_numbering(const Rule& rule, std::string_view name,
                          std::span<const std::string_view> older_threads) {
    const std::string next = std::string{rule.text} +
                             std::to_string(std::ranges::count_if(older_threads, [&](std::string_view older) {
                                 return older.starts_with(rule.text);
                             }));
    return name == std::string_view{next}.substr(0, longest_thread_name);
}

bool fits(const Rule& rule, std::string_view name, std::span<const std::string_view> older_threads) {
    const auto has_older = [&](std::string_view older) {
        return std::ranges::contains(older_threads, older);
    };
    switch (rule.naming) {
        case Naming::at_start:
            return !has_older(vm_thread);
        case Naming::single:
            return name == rule.text && !has_older(name);
        case Naming::numbered:
            return !has_older(vm_thread) || is_next_in_numbering(rule, name, older_threads);
        case Naming::shared:
            return name == rule.text;
        case Naming::shortened:
            return name.size() == longest_thread_name && name.back() >= '0' && name.back() <= '9';
    }
    return false;
}

}  // namespace

ThreadGroups expected_groups(GcFamily family) {
    constexpr unsigned always = set_of(vm, jit_compiler);
    switch (family) {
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

bool has_found_collector(const Jvm& jvm, const ThreadGroupMeter& threads) {
    const auto found = [&](auto... groups) {
        return threads.has_found(vm) && (threads.has_found(groups) && ...);
    };
    switch (jvm.gc.family) {
        case serial:
        case epsilon:
            return found();
        case parallel:
            return found(parallel_workers);
        case cms:
            // Its young collector may be Serial's, and its old one too.
            return (jvm.gc.collections[young_collector] == "Copy" || found(parallel_workers)) &&
                   (jvm.gc.name != "CMS" || found(conc_mark));
        case g1:
            return found(parallel_workers, conc_mark);
        case zgc:
        case shenandoah:
            return found(workers, control);
        default:
            return false;
    }
}

std::optional<ThreadRole> thread_role(GcFamily family, std::string_view name,
                                      std::span<const std::string_view> older_threads) {
    const auto* rule = std::ranges::find_if(rules, [&](const Rule& candidate) {
        return (candidate.families & set_of(family)) != 0 && name.starts_with(candidate.text) &&
               fits(candidate, name, older_threads);
    });
    return rule != rules.end() ? std::optional{ThreadRole{rule->group, rule->possible_groups}} : std::nullopt;
}

}  // namespace pdstat::hotspot
