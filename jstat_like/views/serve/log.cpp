#include "jstat_like/views/serve/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

#include "jstat_like/common/text.hpp"

namespace pdstat::serve {

void log_error(std::string_view message) {
    static spdlog::logger logger = [] {
        spdlog::logger made{"pdstat", std::make_shared<spdlog::sinks::stderr_sink_mt>()};
        made.set_pattern("%n: %l: %v");
        return made;
    }();
    logger.error(printable(message));
}

}  // namespace pdstat::serve
