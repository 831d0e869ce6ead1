#include "perfdata/writer/diagnostics.hpp"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

namespace perfdata::detail {
namespace {

using Callback = std::function<void(LogLevel, std::string_view)>;

class CallbackSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
public:
    explicit CallbackSink(Callback callback) : callback_{std::move(callback)} {}

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        callback_(message.level == spdlog::level::warn ? LogLevel::warning : LogLevel::info,
                  {message.payload.data(), message.payload.size()});
    }
    void flush_() override {}

    Callback callback_;
};

void print(LogLevel level, std::string_view message) {
    fmt::print(stderr, "perfdata: {}{}\n", level == LogLevel::warning ? "warning: " : "", message);
}

spdlog::level::level_enum requested_level() {
    const char* setting = ::secure_getenv("PERFDATA_LOG");
    const std::string_view word = setting != nullptr ? setting : "";
    if (word.empty() || word == "0" || word == "off") {
        return spdlog::level::off;
    }
    return word.starts_with("warn") ? spdlog::level::warn : spdlog::level::info;
}

}  // namespace

Diagnostics::Diagnostics(Callback callback) {
    const spdlog::level::level_enum level = callback ? spdlog::level::info : requested_level();
    if (level != spdlog::level::off) {
        logger_ = std::make_shared<spdlog::logger>(
            "perfdata", std::make_shared<CallbackSink>(callback ? std::move(callback) : print));
        logger_->set_level(level);
        // The default handler would print.
        logger_->set_error_handler([](const std::string& /*failure*/) {});
    }
}

void Diagnostics::report(LogLevel level, std::string_view message) noexcept {
    try {
        if (logger_) {
            logger_->log(level == LogLevel::warning ? spdlog::level::warn : spdlog::level::info, message);
        }
    } catch (...) {  // NOLINT(bugprone-empty-catch): a log that fails has nowhere to say so
    }
}

}  // namespace perfdata::detail
