// A JNI library that opens a Region as it is loaded, while the loader's lock is held.
#include <perfdata/perfdata.hpp>

namespace {

const perfdata::Region region;

[[maybe_unused]] const bool is_published = [] {
    region.counter("guest.loads", perfdata::Units::events).add(1);
    region.publish();
    return true;
}();

}  // namespace
