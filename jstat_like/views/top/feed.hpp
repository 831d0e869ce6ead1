// Frames that are not read from this machine's processes now: a recording's, a pipe's, or other machines'.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/sources/recording/span_reader.hpp"
#include "jstat_like/views/top/key.hpp"
#include "jstat_like/views/top/process_list.hpp"
#include "jstat_like/views/top/styled_text.hpp"

namespace pdstat::top {

/// Fills a list, which it must not outlive.
class Feed {
public:
    Feed() = default;
    Feed(const Feed&) = delete;
    Feed& operator=(const Feed&) = delete;
    virtual ~Feed() = default;

    /// Brings the list up to date. False if nothing has changed. Call it several times a second.
    virtual bool update() = 0;

    /// What stands above the list.
    [[nodiscard]] virtual Lines banner() const = 0;

    /// False if the key is not the feed's.
    virtual bool press(Key /*key*/) { return false; }
};

/// A recording, with keys that move through it. A step is `interval` long, or one sample if that is zero.
/// Throws Error.
[[nodiscard]] std::unique_ptr<Feed> open_player(const Replay& replay, std::chrono::nanoseconds interval,
                                                ProcessList& processes);

/// A recording that can be read only once. Throws Error.
[[nodiscard]] std::unique_ptr<Feed> open_pipe_feed(const recording::Span& span,
                                                   std::chrono::nanoseconds interval, ProcessList& processes);

/// Other machines. Throws Error.
[[nodiscard]] std::unique_ptr<Feed> open_hosts_feed(const std::vector<std::string>& hosts,
                                                    std::chrono::nanoseconds interval,
                                                    ProcessList& processes);

/// Fills the list from each host's first frame, or with `interval` from its first two. Returns a message for
/// each host that gave none. Throws Error.
[[nodiscard]] std::vector<std::string> read_hosts_once(const std::vector<std::string>& hosts,
                                                       std::optional<std::chrono::nanoseconds> interval,
                                                       ProcessList& processes);

}  // namespace pdstat::top
