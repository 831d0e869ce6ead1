#include "jstat_like/views/serve/scraper.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

#include "jstat_like/sources/open.hpp"
#include "jstat_like/views/serve/gzip.hpp"
#include "jstat_like/views/serve/log.hpp"

namespace pdstat::serve {

Scraper::Scraper(std::function<void(Scrape)> deliver)
    : deliver_{std::move(deliver)},
      source_{open_host(Exporter::wanted(), [this](Sample&& sample) { exporter_.add(std::move(sample)); })},
      thread_{[this] { work(); }} {}

Scraper::~Scraper() {
    const std::scoped_lock lock{mutex_};
    is_ending_ = true;
    changed_.notify_one();
}

void Scraper::request(Forms forms) {
    const std::scoped_lock lock{mutex_};
    requested_ = forms;
    changed_.notify_one();
}

void Scraper::work() {
    for (;;) {
        // The C++ library may convert the deadline to the wall clock's time, in which the latest one
        // overflows.
        const auto due = std::min(follow(), FrameSource::Clock::now() + std::chrono::hours{1});
        std::unique_lock lock{mutex_};
        changed_.wait_until(lock, due, [this] { return requested_ || is_ending_; });
        if (is_ending_) {
            return;
        }
        if (const auto forms = std::exchange(requested_, std::nullopt)) {
            lock.unlock();
            deliver_(scrape(*forms));
        }
    }
}

Scrape Scraper::scrape(Forms forms) {
    try {
        exporter_.begin();
        Body text = exporter_.finish(source_->read().value_or(Frame{}));
        Scrape made{.gzipped = forms.gzipped ? std::make_shared<const Body>(gzipped(text)) : nullptr};
        made.plain = forms.plain ? std::make_shared<const Body>(std::move(text)) : nullptr;
        return made;
    } catch (const std::exception& error) {
        log_error(fmt::format("a scrape failed: {}", error.what()));
        return {.plain = std::make_shared<const Body>(Body{fmt::format("{}\n", error.what())}),
                .failed = true};
    }
}

FrameSource::Clock::time_point Scraper::follow() {
    try {
        return source_->follow();
    } catch (const std::exception& error) {
        log_error(fmt::format("pauses are not followed until the next scrape: {}", error.what()));
        return FrameSource::Clock::time_point::max();
    }
}

}  // namespace pdstat::serve
