#include "jstat_like/sources/recording/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <optional>

#include "perfdata/os/file.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat::recording {
namespace {

constexpr const char* time_in_name = "%Y%m%dT%H%M%SZ";

std::optional<FileName> parse_file_name(std::string_view name) {
    constexpr std::time_t latest = 4'000'000'000;
    std::string_view rest = name;
    std::ignore = perfdata::os::take_until(rest, '-');
    const auto number = perfdata::os::parse_integer<std::uint32_t>(perfdata::os::take_until(rest, '-'));
    std::tm parts{};
    if (!number || ::strptime(std::string{rest}.c_str(), time_in_name, &parts) == nullptr) {
        return std::nullopt;
    }
    const FileName file{
        *number,
        std::chrono::sys_seconds{std::chrono::seconds{std::clamp<std::time_t>(::timegm(&parts), 0, latest)}}};
    return file.text() == name ? std::optional{file} : std::nullopt;
}

}  // namespace

std::string FileName::text() const {
    const std::time_t seconds = start.time_since_epoch().count();
    std::tm parts{};
    ::gmtime_r(&seconds, &parts);
    std::array<char, 32> time{};
    std::ignore = std::strftime(time.data(), time.size(), time_in_name, &parts);
    return fmt::format("pdstat-{:08}-{}.jsonl.zst", number, time.data());
}

std::vector<FileName> list_files(int directory) {
    std::vector<FileName> files;
    ::lseek(directory, 0, SEEK_SET);
    perfdata::os::DirectoryNames names{directory};
    while (const char* name = names.next()) {
        if (const auto file = parse_file_name(name)) {
            files.push_back(*file);
        }
    }
    std::ranges::sort(files, {}, [](const FileName& file) { return std::pair{file.number, file.start}; });
    return files;
}

}  // namespace pdstat::recording
