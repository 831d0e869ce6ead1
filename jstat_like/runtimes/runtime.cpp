#include "jstat_like/runtimes/runtime.hpp"

#include <array>

#include "jstat_like/runtimes/dotnet/dotnet.hpp"
#include "jstat_like/runtimes/hotspot/hotspot.hpp"
#include "jstat_like/runtimes/native_image/native_image.hpp"
#include "jstat_like/runtimes/published/published.hpp"
#include "perfdata/format/names.hpp"

namespace pdstat {

std::unique_ptr<Runtime> recognise_runtime(const Look& look, const Wanted& wanted) {
    // HotSpot takes any region that is left.
    constexpr auto recognisers = std::to_array<Recogniser>({
        dotnet::recognise,
        published::recognise,
        native_image::recognise,
        hotspot::recognise,
    });
    for (const Recogniser recognise : recognisers) {
        if (auto runtime = recognise(look, wanted)) {
            return runtime;
        }
    }
    return nullptr;
}

std::uint64_t region_birthmark(const perfdata::Snapshot& region) {
    return static_cast<std::uint64_t>(region.integer(perfdata::names::start_time).value_or(0));
}

}  // namespace pdstat
