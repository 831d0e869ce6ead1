#include "perfdata/writer/home_updater.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "perfdata/writer/memory_home.hpp"

namespace perfdata::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_retry_delay = 500ms;
constexpr std::size_t word_bytes = sizeof(std::int64_t);

/// A memfd is always worked on by the caller, since its descriptor is in the host's table.
template <typename Job>
void work_on(Placement placement, FileThread* file_thread, const Job& job) {
    if (placement == Placement::file && file_thread != nullptr) {
        file_thread->run(std::cref(job));
    } else {
        HeldFile held;
        job(held);
    }
}

template <typename Value>
std::span<const std::byte> bytes_of(const Value& value) noexcept {
    return std::as_bytes(std::span{&value, 1});
}

}  // namespace

void HomeUpdater::send(Image& image, FileThread* file_thread) {
    if (update_in_place(image, file_thread)) {
        if (placement() != Placement::file && std::chrono::steady_clock::now() >= next_attempt_) {
            move_to_file(image, file_thread);
        }
    } else if (home_ || std::chrono::steady_clock::now() >= next_attempt_) {
        move_to_file(image, file_thread);
        if (!problem_.empty()) {
            move_to_memory(image, file_thread);
        }
    }
}

/// False if there is no home, or if it is lost and has now been withdrawn.
bool HomeUpdater::update_in_place(Image& image, FileThread* file_thread) {
    bool updated = false;
    if (home_) {
        work_on(placement(), file_thread, [&](HeldFile& held) {
            const bool must_leave = yields_to_jvm_ && placement() == Placement::file;
            // A file that was cut and has grown back has lost its first or its last header.
            updated = !must_leave && home_->begin_writing(held) &&
                      home_->holds(0, bytes_of(sent_.prologue)) &&
                      home_->holds(sent_.last_entry_at,
                                   image.bytes().subspan(sent_.last_entry_at, sizeof(format::EntryHeader))) &&
                      write_changes(*home_, image, Extent{sent_});
            if (!updated) {
                home_->withdraw();
            }
        });
    }
    return updated;
}

/// Gives a new home the whole image, or else withdraws it.
bool HomeUpdater::fill(Home& home, Image& image, HeldFile& held) {
    const bool filled = home.begin_writing(held) && write_changes(home, image, {});
    if (!filled) {
        home.withdraw();
    }
    return filled;
}

/// Brings a home that has the `present` part up to date. The generation is odd meanwhile, so that a reader
/// can tell a copy that it took half way.
bool HomeUpdater::write_changes(Home& home, Image& image, const Extent& present) {
    const auto write = [&](ByteRange range) { return home.write(image, range); };
    const auto write_generation = [&](std::int64_t generation) {
        image.store(marks_.generation_at, generation);
        return write({marks_.generation_at, word_bytes});
    };
    const std::int64_t odd = image.number_at(marks_.generation_at) | 1;
    sent_ = {image.used_bytes(), image.last_entry_at(), image.prologue()};

    bool written =
        write_generation(odd) && std::ranges::all_of(image.take_changes(present.used_bytes), write);
    if (sent_.used_bytes > present.used_bytes) {
        // The JDK's reader knows no generations. It stops at a length of zero, so that word comes last.
        const std::size_t rest_at = present.used_bytes + word_bytes;
        written = written && write({rest_at, sent_.used_bytes - rest_at}) &&
                  write({present.used_bytes, word_bytes});
    }
    if (!std::ranges::equal(bytes_of(sent_.prologue), bytes_of(present.prologue))) {
        // The first word says that the region is accessible.
        written =
            written && write({word_bytes, sizeof(format::Prologue) - word_bytes}) && write({0, word_bytes});
    }
    return written && home.is_whole() && write_generation(odd + 1);
}

std::unique_ptr<Home> HomeUpdater::make_file(Image& image, HeldFile& held) {
    if (!location_ || !location_->suits_present_user()) {
        location_.emplace();
        has_cleaned_ = false;
    }
    if (yields_to_jvm_) {
        throw std::runtime_error{"that name belongs to the JVM in this process"};
    }
    if (!std::exchange(has_cleaned_, true)) {
        remove_stale_files(*location_);
    }
    std::unique_ptr<Home> home = create_file_home(*location_, image.bytes().size());
    if (!fill(*home, image, held)) {
        throw std::runtime_error{"it was damaged as soon as it was made"};
    }
    return home;
}

void HomeUpdater::move_to_file(Image& image, FileThread* file_thread) {
    try {
        std::unique_ptr<Home> home;
        work_on(Placement::file, file_thread, [&](HeldFile& held) { home = make_file(image, held); });
        replace_home(std::move(home), file_thread);
        problem_.clear();
        retry_delay_ = 0ms;
    } catch (const std::runtime_error& error) {
        next_attempt_ = std::chrono::steady_clock::now() + retry_delay_;
        retry_delay_ = std::min(retry_delay_ * 4 + 1ms, longest_retry_delay);
        problem_ = fmt::format("cannot publish to {}: {}", path(), error.what());
    }
}

void HomeUpdater::move_to_memory(Image& image, FileThread* file_thread) {
    try {
        std::unique_ptr<Home> home = create_memory_home(
            image.bytes().size(), file_thread != nullptr ? Caller::own_thread : Caller::host);
        if (HeldFile unused; !fill(*home, image, unused)) {
            throw std::runtime_error{"the host closed the new memfd"};
        }
        replace_home(std::move(home), file_thread);
    } catch (const std::runtime_error& error) {
        close(file_thread);
        problem_ += fmt::format("; nor to memory: {}", error.what());
    }
}

void HomeUpdater::replace_home(std::unique_ptr<Home> successor, FileThread* file_thread) noexcept {
    std::unique_ptr<Home> old = std::exchange(home_, std::move(successor));
    if (old) {
        // Letting go of a deleted file frees its blocks, which can wait like any write.
        work_on(old->placement(), file_thread, [&](HeldFile& held) {
            old->withdraw();
            old->clear(marks_.last_tick_at);
            old.reset();
            held.release();
        });
    }
}

}  // namespace perfdata::detail
