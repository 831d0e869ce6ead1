// All that `top` knows.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "jstat_like/analysis/observation.hpp"
#include "jstat_like/sample/frame.hpp"
#include "jstat_like/views/top/history.hpp"

namespace pdstat::top {

/// One process. The references are valid until the next update, and the strings are safe to show.
struct Row {
    const Sample& sample;
    const History& history;
    std::string pid;   ///< With the host, if that is another.
    std::string name;  ///< The service's, or else the short one.
    std::string user;
    std::string runtime;  ///< With the collector, such as `Java 21 G1`.
};

/// The processes of the latest frame, each with its history.
class ProcessList {
public:
    void update(Frame frame);
    /// Forgets all history, for when the next frame does not follow the latest.
    void restart();

    /// Starts a new observation of this process. It takes every later frame, whether or not that is drawn.
    void observe(const Sample& sample);
    [[nodiscard]] const Observation& observation() const { return observation_; }

    /// By host, then by pid.
    [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
    [[nodiscard]] const std::vector<Skipped>& skipped() const { return frame_.skipped; }

private:
    Frame frame_;
    std::map<ProcessKey, History> histories_;
    std::vector<Row> rows_;
    std::optional<ProcessKey> observed_;
    Observation observation_;
};

/// The pid, and why it could not be read.
[[nodiscard]] std::string skipped_message(const Skipped& skipped);

}  // namespace pdstat::top
