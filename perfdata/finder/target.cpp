#include "perfdata/finder/target.hpp"

#include <cerrno>

#include "perfdata/finder/refusals.hpp"
#include "perfdata/finder/search.hpp"
#include "perfdata/format/hotspot_names.hpp"
#include "perfdata/format/names.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/reader/backoff.hpp"

namespace perfdata::finder {
namespace {

using namespace std::chrono_literals;

/// The file was written by a JVM whose process has since begun to run another program.
class LeftBehind : public Error {
public:
    LeftBehind()
        : Error{Errc::no_region, "it was a JVM, but now runs a program that publishes no counters"} {}
};

Error program_changed() { return {Errc::no_region, "it has just begun to run another program"}; }

/// Whether the JVM that wrote the file still runs. An `exec` ends every thread but one, so it does only if a
/// second thread is as old as the JVM.
bool has_threads_of_jvm(pid_t pid, std::chrono::milliseconds initialised_since_1970, const Access& access) {
    // The file's time counts too, since it is the later one if the JVM was restored or the clock was set.
    struct stat file{};
    ::fstat(access.file.get(), &file);
    const auto alive_at = std::max<std::chrono::nanoseconds>(initialised_since_1970, last_written(file));
    const auto second_thread_start = proc::second_thread_start(pid);
    return second_thread_start && proc::since_1970(*second_thread_start) <= alive_at;
}

}  // namespace

Target::Target(pid_t pid, const reader::Limits& limits, std::optional<Access> access)
    : pid_{pid}, limits_{limits}, access_{std::move(access)} {
    const auto stat = stat_if_alive();
    if (!stat) {
        throw stat_file_ ? no_such_process() : unseen_process(pid);
    }
    stat_ = *stat;
    kernel_image_ = stat->image;
    program_start_ = stat->start_time;
    if (!access_) {
        state_ = is_program_new() ? State::awaited : State::lost;
        persist([this] { relocate(); });
    }
    state_ = is_program_new() ? State::awaited : State::located;
}

const Snapshot& Target::sample() {
    persist([this] { read_region(); });
    state_ = State::located;
    return snapshot();
}

/// Repeats an attempt for as long as its error may pass.
template <typename Attempt>
void Target::persist(const Attempt& attempt) {
    for (reader::Backoff backoff;;) {
        try {
            attempt();
            return;
        } catch (const Error& error) {
            check_process();
            if (state_ == State::located || (state_ == State::awaited && !is_program_new())) {
                state_ = State::disturbed;
            }
            if (!backoff.wait(patience_with(error))) {
                state_ = State::lost;
                throw;
            }
        }
    }
}

bool Target::is_program_new() const { return proc::time_since_boot() < program_start_ + limits_.start_up; }

std::chrono::nanoseconds Target::patience_with(const Error& error) const {
    if (state_ == State::lost || error.code() == Errc::limit_exceeded) {
        return 0ms;
    }
    // While a JVM starts, it looks first like no JVM, then like one without a file, and then its file is
    // empty.
    if (state_ == State::awaited || dynamic_cast<const reader::NotReady*>(&error) != nullptr) {
        return limits_.start_up;
    }
    if (stat_.stopped || dynamic_cast<const LeftBehind*>(&error) != nullptr ||
        (error.code() != Errc::bad_region && error.code() != Errc::no_region)) {
        return 0ms;
    }
    // Any writer may be caught creating an entry, or closing the region as it exits.
    const bool is_rebuilt = writer_ == Writer::ours && error.code() == Errc::bad_region;
    return is_rebuilt ? limits_.patience : limits_.patience / 16;
}

void Target::read_region() {
    if (state_ != State::located || !access_ || !access_->reopen()) {
        relocate();
    }
    copy_region();
    const auto is_closed = [this] { return snapshot().integer(names::last_tick) == 0; };
    // If the region is no longer updated, its writer may have moved to a new one.
    if ((is_closed() || snapshot().freshness() != Freshness::current) && relocate()) {
        copy_region();
    }
    // JDK 25 marks its region as ready a moment before it adds its command and the frequency of its clock.
    if (state_ == State::awaited && snapshot().find(names::init_done_time) &&
        !snapshot().find(names::command)) {
        throw reader::NotReady{"the JVM has not finished starting; try again"};
    }
    if (is_closed()) {
        throw Error{Errc::no_region, "it has closed its region"};
    }
}

void Target::copy_region() {
    if (access_) {
        reader::check_capacity(access_->bytes);
        sampler_.sample({.fd = access_->file.get(),
                         .offset = access_->location.memory.value_or(Extent{}).start,
                         .capacity = static_cast<std::size_t>(access_->bytes),
                         .live = true,
                         .writer = pid_},
                        limits_);
    }
    // Only a check after the copy shows that the bytes were this program's.
    check_process();
    if (!access_) {
        throw program_changed();
    }
    if (kernel_image_ == 0) {
        check_untraceable_program(*access_);
    }
    writer_ = snapshot().integer(names::last_tick) ? Writer::ours : Writer::other;
}

/// Whether the region is now somewhere else.
bool Target::relocate() {
    Finding finding;
    try {
        TempFiles temp_files;
        finding = search(pid_, temp_files);
        if (!finding.access) {
            throw finding.denied ? closed_to_us(pid_) : no_counters();
        }
    } catch (const Error& error) {
        check_process();
        // A file that we hold stays readable after it has been deleted, when it could not be opened again.
        if (error.code() == Errc::permission_denied && access_ && access_->file) {
            return false;
        }
        access_.reset();
        throw;
    }
    const bool moved = !access_ || access_->location != finding.access->location;
    if (moved) {
        sampler_.forget();
    }
    access_ = std::move(finding.access);
    return moved;
}

std::optional<proc::Stat> Target::stat_if_alive() {
    if (!stat_file_) {
        stat_file_ = proc::open_stat(pid_);
    }
    if (!stat_file_ && (errno == EMFILE || errno == ENFILE || errno == ENOMEM)) {
        throw Error{Errc::system, "cannot read its state: " + os::describe_error(errno)};
    }
    const auto stat = proc::read_stat(stat_file_);
    return stat && (!stat->exiting || proc::live_thread(pid_)) ? stat : std::nullopt;
}

/// Throws if the process has ended, and drops the region if the kernel shows another program.
void Target::check_process() {
    auto stat = stat_if_alive();
    if (!stat || stat->start_time != stat_.start_time) {
        throw Error{Errc::no_such_process, "the process has ended"};
    }
    // The kernel shows no image once the main thread has ended, although the program is still the same.
    if (!stat->exiting && stat->image != kernel_image_) {
        kernel_image_ = stat->image;
        await_new_program();
    } else {
        stat->image = stat_.image;
    }
    stat_ = *stat;
}

/// Detects an `exec` from the region's own counters. The kernel shows none for a process that we may not
/// trace.
void Target::check_untraceable_program(const Access& access) {
    const std::chrono::milliseconds initialised{snapshot().integer(names::init_done_time).value_or(0)};
    if (initialised > 0ms && !has_threads_of_jvm(pid_, initialised, access)) {
        if (std::exchange(stat_.image, 0) != 0) {
            await_new_program();
        }
        access_.reset();
        throw LeftBehind{};
    }
    const auto image = static_cast<std::uint64_t>(snapshot().integer(names::start_time).value_or(0));
    // The new program's file may have the name and the inode number of the old one.
    if (stat_.image != 0 && stat_.image != image) {
        stat_.image = 0;
        await_new_program();
        throw program_changed();
    }
    stat_.image = image;
}

void Target::await_new_program() {
    access_.reset();
    state_ = State::awaited;
    writer_ = Writer::other;
    program_start_ = proc::time_since_boot();
}

void Target::close() noexcept {
    stat_file_ = {};
    if (access_) {
        access_->file = {};
    }
}

}  // namespace perfdata::finder
