#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "perfdata/writer/diagnostics.hpp"
#include "perfdata/writer/image.hpp"
#include "perfdata/writer/registry.hpp"

namespace perfdata::detail {

/// Where a definition's value lies in the region.
[[nodiscard]] inline std::size_t value_position(const Definition& definition) noexcept {
    return definition.entry_at + static_cast<std::size_t>(definition.header.value_at);
}

/// The half of a tick that runs the callbacks and brings an Image up to date from a Registry.
class Gatherer {
public:
    Gatherer(std::shared_ptr<const Registry> registry, Diagnostics& diagnostics);

    /// `uptime` is recorded as the moment at which new entries were added.
    void gather(std::chrono::nanoseconds uptime);

    /// No further callback starts, even in a gather() that is running. Any thread may call this.
    void halt() noexcept { halted_ = true; }

    [[nodiscard]] Image& image() noexcept { return image_; }

private:
    /// Where a number comes from, and where it goes. It repeats the image's value, so that a tick with
    /// nothing new reads only dense memory.
    template <typename Source>
    struct Number {
        const Source* source;
        std::size_t value_at;
        std::int64_t shown = 0;
    };

    struct Text {
        const TextCell* cell;
        std::size_t value_at;
        std::uint64_t copied_version = 0;
    };

    void adopt(const Definition& definition);
    void sample(Number<Definition>& number);
    template <typename Source>
    void show(Number<Source>& number, std::int64_t value) noexcept;
    /// Runs a callback of the host's, and reports the first one that throws.
    template <typename Callback>
    void guard(std::string_view name, const Callback& callback);

    std::shared_ptr<const Registry> registry_;
    Diagnostics& diagnostics_;
    Image image_;
    Registry::Cursor cursor_;
    std::vector<const Definition*> added_;
    std::vector<Number<std::int64_t>> counters_;
    std::vector<Number<VariableCell>> variables_;
    std::vector<Text> texts_;
    std::vector<Number<Definition>> sampled_;
    bool reported_throw_ = false;
    std::atomic<bool> halted_{false};
};

}  // namespace perfdata::detail
