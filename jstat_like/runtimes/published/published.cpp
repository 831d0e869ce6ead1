#include "jstat_like/runtimes/published/published.hpp"

#include <algorithm>
#include <string>

#include "jstat_like/runtimes/application_counters.hpp"
#include "jstat_like/runtimes/launch_names.hpp"
#include "jstat_like/runtimes/published/heap_figures.hpp"
#include "jstat_like/runtimes/published/histograms.hpp"
#include "jstat_like/runtimes/published/pause_follower.hpp"
#include "jstat_like/runtimes/published/pause_lengths.hpp"
#include "jstat_like/runtimes/region_figures.hpp"
#include "jstat_like/runtimes/thread_groups.hpp"

namespace pdstat::published {
namespace {

namespace names = perfdata::names;

/// By default the writer makes its command's first word of the command line's, with `_` for spaces and dots.
bool is_made_from(std::string_view first_word, std::string_view argument) {
    return std::ranges::equal(first_word, argument, [](char made, char given) {
        return made == given || (made == '_' && (given == ' ' || given == '.'));
    });
}

/// The file name of the program, with nothing of a title that stands in its place.
std::string name_of_program(pid_t pid, const Launch& launch) {
    std::string_view first_word = launch.main ? std::string_view{*launch.main} : "";
    if (!launch.command_line.empty() && is_made_from(first_word, launch.command_line.front())) {
        first_word = first_word.substr(0, program_path(pid, launch.command_line).size());
    } else {
        // The title may have changed since. What follows a colon or an equals sign is no file's name.
        first_word = first_word.substr(0, std::min(first_word.find_first_of(":="), first_word.find("_--")));
    }
    return std::string{file_name_of(first_word)};
}

class PublishedRuntime final : public Runtime {
public:
    explicit PublishedRuntime(const Wanted& wanted) : wanted_{wanted} {}

    bool describe(const Look& look, Description& description, Launch& launch) override {
        const Counters counters{*look.region};
        described_ = names_hash(counters);
        read_launch_counters(counters, launch);
        read_product(counters, description);
        description.name = description.short_name = name_of_program(look.pid, launch);
        description.service_name = interpreted_script(look.pid, description.name, launch.command_line);
        if (const std::string_view script = file_name_of(counters.text(names::script)); !script.empty()) {
            description.name = description.short_name = description.service_name = script;
        }
        description.runtime = description.product;
        description.collector = counters.text(names::whole_collector);
        for (const names::CollectorNames& collector : names::collectors) {
            if (description.collector.empty()) {
                description.collector = counters.text(collector.name);
            }
        }
        return true;
    }

    /// The writer may add and change its strings after start-up.
    [[nodiscard]] bool has_new_names(const Look& look) const override {
        return names_hash(Counters{*look.region}) != described_;
    }

    void read(const Look& look, Sample& sample) override {
        const Counters counters = own_counters(look);
        sample.stalled = look.region->freshness() != perfdata::Freshness::current;
        sample.started = counters.wall_time(names::start_time);
        if (wanted_.cpu) {
            sample.cpu.groups = groups_.read(counters, sample.stalled);
        }
        if (sample.stalled) {
            return;
        }
        if (look.pid == 0) {
            sample.uptime = counters.time(names::uptime);
        }
        if (wanted_.cpu) {
            read_gc(counters, sample);
        }
        if (wanted_.memory || keeps_pauses()) {
            pauses_.update(look);
        }
        if (wanted_.memory) {
            heap_.read(counters, pauses_, look, sample.memory);
        }
        if (keeps_pauses() && look.pid != 0 && counters.amount(names::pause_count)) {
            sample.pauses = pauses_.take_pauses();
        }
        if (wanted_.pauses) {
            pause_lengths_.read(counters, sample);
        }
        if (wanted_.activity) {
            const std::size_t dropped_histograms = histograms_.read(counters, sample.application);
            application_.read(counters, sample.application, histograms_.parts());
            sample.application.dropped += dropped_histograms;
        }
    }

    void follow(const Look& look) override { pauses_.update(look); }

    [[nodiscard]] std::optional<std::chrono::nanoseconds> follow_period() const override {
        return keeps_pauses() ? std::optional{pauses_.period()} : std::nullopt;
    }

private:
    [[nodiscard]] bool keeps_pauses() const { return wanted_.pauses && !wanted_.pause_lengths_suffice; }

    /// A live process's totals are set against its own age and CPU time, which start anew at a fork.
    Counters own_counters(const Look& look) {
        if (entries_.changed(*look.region)) {
            has_inherited_ = std::ranges::any_of(*look.region, [](const perfdata::Entry& entry) {
                return entry.name.starts_with(names::inherited_prefix);
            });
        }
        const Counters counters{*look.region};
        return has_inherited_ && look.pid != 0 ? counters.without_inherited() : counters;
    }

    static std::size_t names_hash(const Counters& counters) {
        const std::hash<std::string_view> hash;
        return counters.snapshot().size() + 3 * hash(counters.text(names::command)) +
               5 * hash(counters.text(names::vm_arguments));
    }

    void read_gc(const Counters& counters, Sample& sample) {
        sum_groups(sample.cpu);
        const bool lacks_a_heap = counters.amount(names::heap_is_missing) == 1;
        const bool cpu_is_bound = lacks_a_heap || counters.amount(names::gc_cpu_is_lower_bound) == 1;
        sample.cpu.gc =
            figure_of(gc_cpu_(counters.time(names::gc_cpu)), cpu_is_bound ? Bound::lower : Bound::exact);
        if (counters.amount(names::gc_cpu_is_incomplete) == 1) {
            sample.cpu.gc.reset();
            sample.cpu.pause_workers.reset();
        }
        const bool has_abandoned = counters.amount(names::pause_abandoned_time) > 0;
        sample.stops.paused = sample.stops.stopped = figure_of(
            paused_(counters.time(names::total_pause_time)), has_abandoned ? Bound::upper : Bound::exact);
        if (const auto flag = counters.amount(names::pause_in_progress); flag && sample.stops.paused) {
            sample.stops.pause_in_progress = *flag != 0;
        }
        for (std::size_t index = 0; !lacks_a_heap && index < names::collectors.size(); ++index) {
            if (auto collections = collections_.read(counters, index, true)) {
                add_collections(std::move(*collections), sample.collections);
            }
        }
    }

    Wanted wanted_;
    std::size_t described_ = 0;
    EntryWatch entries_;
    bool has_inherited_ = false;
    GroupCounters groups_;
    CollectionCounters collections_;
    PauseFollower pauses_{keeps_pauses()};
    PauseLengths pause_lengths_;
    HeapFigures heap_;
    Histograms histograms_;
    ApplicationCounters application_;
    Rising<Seconds> gc_cpu_, paused_;
};

}  // namespace

std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted) {
    const bool is_ours = look.region != nullptr && look.region->position(names::generation);
    return is_ours ? std::make_unique<PublishedRuntime>(wanted) : nullptr;
}

}  // namespace pdstat::published
