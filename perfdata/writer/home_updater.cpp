#include "perfdata/writer/home_updater.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "perfdata/writer/memory_home.hpp"

namespace perfdata::detail {
namespace {

using namespace std::chrono_literals;

constexpr auto longest_retry_delay = 500ms;
constexpr std::size_t word_bytes = sizeof(std::int64_t);

}  // namespace

void HomeUpdater::check(const Image& image) noexcept {
    const bool user_changed = location_ && location_->user != ::geteuid();
    const bool wrong_directory = user_changed && placement() == Placement::file;
    home_is_whole_ = home_ && !wrong_directory && home_->check() && home_->mapping().matches(image);
}

void HomeUpdater::send(Image& image, Descriptors descriptors) {
    if (home_is_whole_ && update(*home_, image, sent_)) {
        if (placement() != Placement::file && std::chrono::steady_clock::now() >= next_attempt_) {
            move_to_file(image, descriptors);
        }
        return;
    }
    if (home_) {
        home_->withdraw();
    } else if (std::chrono::steady_clock::now() < next_attempt_) {
        return;
    }
    move_to_file(image, descriptors);
    if (!problem_.empty()) {
        move_to_memory(image, descriptors);
    }
}

bool HomeUpdater::update(Home& home, Image& image, Extent present) {
    RegionMapping& mapping = home.mapping();
    const auto write_generation = [&](std::int64_t generation) {
        image.store(marks_.generation_at, generation);
        return mapping.write(image, {marks_.generation_at, word_bytes});
    };
    const std::int64_t odd = image.number_at(marks_.generation_at) | 1;
    const Extent wanted{image.used_bytes(), image.prologue().overflow_bytes};

    bool written = write_generation(odd) && mapping.write(image, image.take_changes(present.used_bytes));
    if (wanted.used_bytes > present.used_bytes) {
        // The JDK's reader knows no generations. It stops at a length of zero, so that word comes last.
        const std::size_t rest_at = present.used_bytes + word_bytes;
        written = written && mapping.write(image, {rest_at, wanted.used_bytes - rest_at}) &&
                  mapping.write(image, {present.used_bytes, word_bytes});
    }
    if (wanted.used_bytes != present.used_bytes || wanted.overflow_bytes != present.overflow_bytes) {
        // The first word says that the region is accessible.
        written = written && mapping.write(image, {word_bytes, sizeof(format::Prologue) - word_bytes}) &&
                  mapping.write(image, {0, word_bytes});
    }
    sent_ = wanted;
    return written && write_generation(odd + 1);
}

bool HomeUpdater::move_to(std::unique_ptr<Home> home, Image& image) {
    if (!update(*home, image, {})) {
        home->withdraw();
        return false;
    }
    close();
    home_ = std::move(home);
    return true;
}

void HomeUpdater::move_to_file(Image& image, Descriptors descriptors) {
    try {
        std::unique_ptr<Home> home;
        run_with(descriptors, [&] {
            if (!location_ || location_->user != ::geteuid()) {
                remove_stale_files(location_.emplace(::geteuid()));
            }
            home = create_file_home(*location_, image.bytes().size());
        });
        if (!move_to(std::move(home), image)) {
            throw std::runtime_error{"it was truncated as soon as it was made"};
        }
        problem_.clear();
        retry_delay_ = 0ms;
    } catch (const std::runtime_error& error) {
        next_attempt_ = std::chrono::steady_clock::now() + retry_delay_;
        retry_delay_ = std::min(retry_delay_ * 4 + 1ms, longest_retry_delay);
        problem_ = fmt::format("cannot publish to {}: {}", path(), error.what());
    }
}

void HomeUpdater::move_to_memory(Image& image, Descriptors descriptors) {
    try {
        if (!move_to(create_memory_home(image.bytes().size(), descriptors), image)) {
            throw std::runtime_error{"cannot write to it"};
        }
    } catch (const std::runtime_error& error) {
        close();
        problem_ += fmt::format("; nor to memory: {}", error.what());
    }
}

void HomeUpdater::close() noexcept {
    if (home_) {
        home_->withdraw();
        home_->mapping().try_to_clear(marks_.last_tick_at);
        home_.reset();
    }
}

}  // namespace perfdata::detail
