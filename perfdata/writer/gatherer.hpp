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

    void gather(std::chrono::nanoseconds uptime);

    /// No further callback starts, even in a gather() that is running. Any thread may call this.
    void halt() noexcept { halted_ = true; }

    [[nodiscard]] Image& image() noexcept { return image_; }

private:
    /// Numbers are kept apart from their definitions, so that a tick walks dense memory.
    template <typename Cell>
    struct Bound {
        Cell* cell;
        std::size_t value_at;
    };

    struct BoundText {
        const TextCell* cell;
        std::size_t value_at;
        std::uint64_t copied_version = 0;
    };

    void adopt(const Definition& definition);
    void sample(const Definition& definition);
    /// Runs a callback of the host's, and reports the first one that throws.
    template <typename Callback>
    void guard(std::string_view name, const Callback& callback);

    std::shared_ptr<const Registry> registry_;
    Diagnostics& diagnostics_;
    Image image_;
    Registry::Cursor cursor_;
    std::vector<const Definition*> added_;
    std::vector<Bound<std::int64_t>> counters_;
    std::vector<Bound<const VariableCell>> variables_;
    std::vector<BoundText> texts_;
    std::vector<const Definition*> sampled_;
    bool reported_throw_ = false;
    std::atomic<bool> halted_{false};
};

}  // namespace perfdata::detail
