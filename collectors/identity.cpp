#include <perfdata/identity.hpp>

#include <utility>

#include "perfdata/format/names.hpp"

namespace perfdata {

void publish_identity(const Region& region, const Identity& identity) {
    for (const auto& [name, text] : {std::pair{names::runtime_name, identity.runtime},
                                     std::pair{names::runtime_version, identity.version},
                                     std::pair{names::runtime_vendor, identity.vendor}}) {
        if (!text.empty()) {
            region.constant(name, text);
        }
    }
    region.describe(identity.command, identity.options);
}

}  // namespace perfdata
