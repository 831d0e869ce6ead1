// A native image's counters look like HotSpot's, but its spaces have no capacities, it has one survivor space
// for each age, and its old space takes the number after theirs.
#include "jstat_like/runtimes/native_image/native_image.hpp"

#include <fmt/format.h>

#include "jstat_like/runtimes/application_counters.hpp"
#include "jstat_like/runtimes/launch_names.hpp"
#include "jstat_like/runtimes/region_figures.hpp"

namespace pdstat::native_image {
namespace {

namespace names = perfdata::names;

/// More than it can be built with.
constexpr std::int64_t most_young_spaces = 256;

std::optional<Bytes> used_in(const Counters& counters, const names::AreaNames& generation,
                             std::int64_t space) {
    return counters.size(fmt::format("{}.space.{}.used", std::string_view{generation.base}, space));
}

void read_generations(const Counters& counters, RuntimeMemory& memory) {
    const std::int64_t young_spaces = counters.amount(names::young_generation.base / "spaces").value_or(0);
    std::optional<Bytes> young =
        young_spaces > 0 && young_spaces <= most_young_spaces ? std::optional<Bytes>{0} : std::nullopt;
    for (std::int64_t space = 0; young && space < young_spaces; ++space) {
        young = plus_any(used_in(counters, names::young_generation, space), young);
    }
    const auto old = used_in(counters, names::old_generation, young_spaces);
    const auto young_max = counters.limit(names::young_generation.max_capacity);
    // All are zero until they are first sampled.
    if (!young || !old || !young_max) {
        return;
    }
    // A generation's `capacity` is what its policy aims for, and says nothing of what is committed.
    const auto old_max = counters.limit(names::old_generation.max_capacity);
    memory.pools = {{"young", MemoryArea::heap, {.used = Figure{*young}, .max = young_max}},
                    {"old", MemoryArea::heap, {.used = Figure{*old}, .max = old_max}}};
    memory.heap = {.used = figure_of(plus_any(young, old)), .max = plus_any(young_max, old_max)};
}

class NativeImageRuntime final : public Runtime {
public:
    explicit NativeImageRuntime(const Wanted& wanted) : wanted_{wanted} {}

    bool describe(const Look& look, Description& description, Launch& launch) override {
        const Counters counters{*look.region};
        read_launch_counters(counters, launch);
        read_product(counters, description);
        const std::string program = program_path(look.pid, launch.command_line);
        description.name = description.short_name =
            file_name_of(program.empty() ? launch.main.value_or("") : program);
        description.runtime = "Native Image";
        description.collector =
            counters.text(names::collectors[0].name).starts_with("Serial") ? "Serial" : "";
        return true;
    }

    void read(const Look& look, Sample& sample) override {
        const Counters counters{*look.region};
        sample.started = counters.wall_time(names::start_time);
        for (std::size_t index = 0; wanted_.cpu && index < names::collectors.size(); ++index) {
            if (auto collections = collections_.read(counters, index, true)) {
                sample.stops.paused = Figure{value_of(sample.stops.paused).value_or(Seconds{}) +
                                             collections->time.value_or(Seconds{})};
                add_collections(std::move(*collections), sample.collections);
            }
        }
        // It does not count its safepoints.
        sample.stops.stopped = figure_of(value_of(sample.stops.paused), Bound::lower);
        if (wanted_.memory) {
            read_generations(counters, sample.memory);
        }
        if (wanted_.activity) {
            application_.read(counters, sample.application);
        }
    }

private:
    Wanted wanted_;
    CollectionCounters collections_;
    ApplicationCounters application_;
};

}  // namespace

std::unique_ptr<Runtime> recognise(const Look& look, const Wanted& wanted) {
    const bool is_one = look.region != nullptr && look.region->text(names::runtime_name) == "Substrate VM";
    return is_one ? std::make_unique<NativeImageRuntime>(wanted) : nullptr;
}

}  // namespace pdstat::native_image
