#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "jstat_like/sources/frame_source.hpp"
#include "jstat_like/views/serve/exporter.hpp"

namespace pdstat::serve {

/// The text of one scrape, in the forms that were asked for.
struct Scrape {
    std::shared_ptr<const Body> plain{}, gzipped{};
    /// If set, `plain` holds the cause.
    bool failed = false;
};

/// The thread that reads the processes. It scrapes when it is asked to, and follows pauses in between.
class Scraper {
public:
    struct Forms {
        bool plain, gzipped;
    };

    /// `deliver` is called on the scraper's thread.
    explicit Scraper(std::function<void(Scrape)> deliver);
    Scraper(const Scraper&) = delete;
    Scraper& operator=(const Scraper&) = delete;
    ~Scraper();

    /// Starts a scrape. The one before must have been delivered.
    void request(Forms forms);

private:
    void work();
    [[nodiscard]] Scrape scrape(Forms forms);
    [[nodiscard]] FrameSource::Clock::time_point follow();

    std::function<void(Scrape)> deliver_;
    Exporter exporter_;
    std::unique_ptr<FrameSource> source_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Forms> requested_;
    bool is_ending_ = false;
    std::jthread thread_;  // last, so that it is joined first
};

}  // namespace pdstat::serve
