#include "perfdata/os/text.hpp"

#include <system_error>

namespace perfdata::os {

std::string describe_error(int error_number) { return std::generic_category().message(error_number); }

}  // namespace perfdata::os
