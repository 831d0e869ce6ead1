#include "perfdata/writer/jvm_presence.hpp"

#include <link.h>

#include <string_view>

#include "perfdata/writer/process_state.hpp"

namespace perfdata::detail {

bool is_jvm_loaded() {
    // Our lock holds off `fork`, whose child would otherwise find the loader's lock taken for good.
    const auto lock = lock_writer();
    const auto is_jvm = [](dl_phdr_info* library, std::size_t /*size*/, void* /*unused*/) {
        return library->dlpi_name != nullptr && std::string_view{library->dlpi_name}.ends_with("/libjvm.so")
                   ? 1
                   : 0;
    };
    return ::dl_iterate_phdr(is_jvm, nullptr) != 0;
}

}  // namespace perfdata::detail
