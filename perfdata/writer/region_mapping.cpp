#include "perfdata/writer/region_mapping.hpp"

#include <sys/mman.h>

#include <system_error>

namespace perfdata::detail {
namespace {

namespace ipc = boost::interprocess;

struct OpenFile {
    int fd;
    [[nodiscard]] ipc::mapping_handle_t get_mapping_handle() const noexcept { return {fd, false}; }
};

ipc::mapped_region map(int fd, std::size_t size) {
    try {
        return {OpenFile{fd}, ipc::read_write, 0, size};
    } catch (const ipc::interprocess_exception& error) {
        throw std::system_error{error.get_native_error(), std::generic_category(), "cannot map it"};
    }
}

}  // namespace

RegionMapping::RegionMapping(int fd, std::size_t size) : region_{map(fd, size)} {
    // An inherited mapping would also keep the file's lock after we have gone.
    ::madvise(region_.get_address(), size, MADV_DONTFORK);
}

}  // namespace perfdata::detail
