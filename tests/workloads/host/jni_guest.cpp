// A JNI library that opens a Region as it is loaded, while the loader's lock is held.
#include <perfdata/perfdata.hpp>

namespace {

// NOLINTBEGIN(bugprone-throwing-static-initialization): running inside dlopen is what is tested
const perfdata::Region region;

[[maybe_unused]] const bool is_published = [] {
    region.counter("guest.loads", perfdata::Units::events).add(1);
    region.publish();
    return true;
}();
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace
