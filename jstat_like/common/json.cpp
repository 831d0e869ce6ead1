#include "jstat_like/common/json.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace pdstat {

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

JsonObject& JsonObject::add(std::string_view key, std::span<const std::string> texts) {
    std::string list;
    for (const std::string& text : texts) {
        list.append(list.empty() ? "" : ",").append(json_string(text));
    }
    return add_raw(key, fmt::format("[{}]", list));
}

JsonObject& JsonObject::add(std::string_view key, double number) {
    return add_raw(key, std::isfinite(number) ? fmt::to_string(number) : "null");
}

JsonObject& JsonObject::add_raw(std::string_view key, std::string_view json) {
    members_.append(members_.empty() ? "" : ",").append(json_string(key)).append(":").append(json);
    return *this;
}

}  // namespace pdstat
