#pragma once

#include <perfdata/region.hpp>

#include <functional>
#include <memory>
#include <string_view>

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): spdlog's name
}

namespace perfdata::detail {

/// A region's log: the host's callback, else stderr if PERFDATA_LOG asks for it, else nothing.
/// One thread at a time may use it.
class Diagnostics {
public:
    explicit Diagnostics(std::function<void(LogLevel, std::string_view)> callback);

    void report(LogLevel level, std::string_view message) noexcept;

private:
    std::shared_ptr<spdlog::logger> logger_;
};

}  // namespace perfdata::detail
