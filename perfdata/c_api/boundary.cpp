#include "perfdata/c_api/boundary.hpp"

#include <exception>

namespace perfdata::c_api {
namespace {

// An exception is the one kind of string that can be kept without allocating.
thread_local std::exception_ptr last_failure;
thread_local const char* last_message = "";

static_assert(static_cast<int>(Errc::invalid_argument) == PERFDATA_INVALID_ARGUMENT &&
              static_cast<int>(Errc::system) == PERFDATA_SYSTEM_ERROR);

}  // namespace

perfdata_status status_of_exception() noexcept {
    last_failure = std::current_exception();
    try {
        throw;
    } catch (const Error& error) {
        last_message = error.what();
        return static_cast<perfdata_status>(error.code());
    } catch (const std::exception& error) {
        last_message = error.what();
    } catch (...) {
        last_message = "an unknown failure";
    }
    return PERFDATA_SYSTEM_ERROR;
}

}  // namespace perfdata::c_api

const char* perfdata_error_message() { return perfdata::c_api::last_message; }
