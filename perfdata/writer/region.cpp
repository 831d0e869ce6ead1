#include <perfdata/region.hpp>

#include <perfdata/error.hpp>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "perfdata/format/names.hpp"
#include "perfdata/proc/self.hpp"
#include "perfdata/writer/all_regions.hpp"
#include "perfdata/writer/host_call.hpp"
#include "perfdata/writer/process_state.hpp"
#include "perfdata/writer/publisher.hpp"

namespace perfdata {
namespace detail {
namespace {

using namespace std::chrono_literals;
using Clock = Publisher::Clock;

/// How long `exit` waits for a tick, whose callback may want a lock that the exiting thread holds.
constexpr auto patience_at_exit = 1s;

/// How long opening waits for the file system. After that, the file appears when it can.
constexpr auto patience_at_opening = 1s;

/// Checks the options, and gives the size of the file.
std::size_t capacity_for(const RegionOptions& options) {
    if (options.period < 0ms || options.period > 1h) {
        throw Error{Errc::invalid_argument, "the period must be zero, or 1 ms to 1 hour"};
    }
    if (options.capacity_bytes < 4096 || options.capacity_bytes > format::max_region_bytes) {
        throw Error{Errc::invalid_argument, "the capacity must be 4 KiB to 64 MiB"};
    }
    return format::round_up(options.capacity_bytes, static_cast<std::size_t>(::getpagesize()));
}

/// The command line, in a form from which jps gets the program's name. It takes the first word for a class,
/// and would show `guile-3.0` as `0`.
std::string default_command() {
    std::string line = proc::own_command_line();
    const std::span program = std::span{line}.first(std::string_view{line.c_str()}.size());
    std::ranges::replace(program, ' ', '_');
    std::ranges::replace(program.subspan(line.rfind('/', program.size()) + 1), '.', '_');
    std::ranges::replace(line, '\0', ' ');
    return line;
}

}  // namespace

/// A Region's state, with the entries that every region has.
class OpenRegion {
public:
    explicit OpenRegion(RegionOptions options)
        : registry{std::make_shared<Registry>(capacity_for(options))}, options_{std::move(options)} {
        add_publisher_entries();
        add_process_entries();
    }

    /// Starts publishing under the present pid.
    void start() {
        const HostCall call;
        publisher = std::make_shared<Publisher>(registry, marks_, started, options_);
        publisher->start_threads();
        if (!options_.open_in_background) {
            publisher->publish_within(patience_at_opening);
        }
    }

    void close(std::optional<Clock::duration> patience) noexcept {
        closed = true;
        if (!publisher->is_inherited() && publisher->stop(patience)) {
            registry->drop_callbacks();
        }
    }

    const std::shared_ptr<Registry> registry;
    const Clock::time_point started = Clock::now();
    std::shared_ptr<Publisher> publisher;
    std::atomic<bool> closed{false};
    TextCell* command = nullptr;
    TextCell* runtime_options = nullptr;

private:
    Definition& add(std::string_view name, Units units, Variability variability, ValueOrigin origin) {
        return registry->add(std::string{name}, units, variability, std::move(origin));
    }

    TextCell* add_description(std::string_view name, std::string_view text) {
        auto& added =
            add(name, Units::string, Variability::constant, std::make_unique<TextCell>(max_text_bytes, text));
        return std::get<std::unique_ptr<TextCell>>(added.origin).get();
    }

    /// Adds a number that the publisher sets itself, and gives its position.
    std::size_t add_mark(std::string_view name, Units units, Variability variability) {
        return value_position(add(name, units, variability, std::int64_t{0}));
    }

    void add_publisher_entries() {
        marks_.generation_at = add_mark(names::generation, Units::none, Variability::monotonic);
        marks_.last_tick_at = add_mark(names::last_tick, Units::none, Variability::variable);
        marks_.last_tick_monotonic_at =
            add_mark(names::last_tick_monotonic, Units::ticks, Variability::variable);
        add(names::period, Units::ticks, Variability::constant,
            std::chrono::nanoseconds{options_.period}.count());
    }

    void add_process_entries() {
        const auto since_1970 = std::chrono::system_clock::now().time_since_epoch();
        add(names::frequency, Units::hertz, Variability::constant, std::chrono::nanoseconds{1s}.count());
        marks_.uptime_at = add_mark(names::uptime, Units::ticks, Variability::monotonic);
        add(names::start_time, Units::none, Variability::variable,
            std::chrono::floor<std::chrono::milliseconds>(since_1970).count());
        // A leading zero says that we accept no attach, which keeps jcmd and jstack from sending SIGQUIT.
        add(names::capabilities, Units::string, Variability::constant, std::string(64, '0'));
        add(names::vm_flags, Units::string, Variability::constant, std::string{});
        command = add_description(names::command, default_command());
        runtime_options = add_description(names::vm_arguments, "");
    }

    RegionOptions options_;
    TickMarks marks_{};
};

namespace {

/// Guarded by the writer's lock, and never destroyed.
std::vector<std::weak_ptr<OpenRegion>>& known_regions() {
    static auto* const regions = new std::vector<std::weak_ptr<OpenRegion>>;
    return *regions;
}

/// The regions that this process publishes, without those that it has only inherited.
std::vector<std::shared_ptr<OpenRegion>> own_regions() {
    auto lock = lock_writer();
    const auto known = known_regions();
    lock.unlock();
    std::vector<std::shared_ptr<OpenRegion>> own;
    for (const auto& candidate : known) {
        if (auto region = candidate.lock(); region && !region->publisher->is_inherited()) {
            own.push_back(std::move(region));
        }
    }
    return own;
}

/// Lists the region, so that `exit` removes its file even if it is never destroyed.
void remember(const std::shared_ptr<OpenRegion>& region) {
    [[maybe_unused]] static const int registered = std::atexit([] {
        for (const auto& open : own_regions()) {
            if (!open->closed) {
                open->close(patience_at_exit);
            }
        }
    });
    const auto lock = lock_writer();
    std::erase_if(known_regions(), [](const auto& candidate) { return candidate.expired(); });
    known_regions().push_back(region);
}

}  // namespace

void publish_all_within(std::chrono::milliseconds patience) {
    for (const auto& region : own_regions()) {
        region->publisher->publish_within(patience);
    }
}

void call_without_own_threads(const std::function<void()>& call) {
    const HostCall host_call;
    auto regions = own_regions();
    std::erase_if(regions, [](const auto& region) { return !region->publisher->end_threads(); });
    if (!regions.empty()) {
        call();
    }
    for (const auto& region : regions) {
        region->publisher->start_threads();
    }
}

}  // namespace detail

Region::Region(RegionOptions options) : Region{std::make_shared<detail::OpenRegion>(std::move(options))} {}

Region::Region(std::shared_ptr<detail::OpenRegion> open)
    : NameSpace{open->registry, ""}, open_{std::move(open)} {
    detail::release_retired();
    open_->start();
    detail::remember(open_);
}

Region::~Region() {
    close();
    if (open_->publisher->is_inherited()) {
        detail::keep_forever(open_);
    } else {
        detail::retire(open_);
    }
}

void Region::publish() const noexcept {
    if (!open_->publisher->is_inherited()) {
        open_->publisher->publish();
    }
}

void Region::close() const noexcept { open_->close(std::nullopt); }

void Region::reopen() const { reopen(Totals::carried_on); }

void Region::reopen(Totals totals) const {
    if (open_->publisher->is_inherited() && !open_->closed) {
        open_->registry->enter_child(totals);
        detail::keep_forever(open_->publisher);
        open_->start();
    }
}

void Region::describe(std::string_view command, std::string_view runtime_options) const noexcept {
    if (!command.empty()) {
        open_->command->set(command);
    }
    open_->runtime_options->set(runtime_options);
}

RegionStatus Region::status() const {
    RegionStatus status = open_->publisher->is_inherited()
                              ? RegionStatus{.problem = "the region belongs to the parent; call reopen()"}
                              : open_->publisher->status();
    status.omitted = open_->registry->omitted();
    if (status.omitted > 0 && status.problem.empty()) {
        status.problem = std::to_string(status.omitted) + " values do not fit; raise the region's capacity";
    }
    return status;
}

std::chrono::steady_clock::time_point Region::started() const noexcept { return open_->started; }

}  // namespace perfdata
