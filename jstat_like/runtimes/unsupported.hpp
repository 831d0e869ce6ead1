#pragma once

#include <perfdata/error.hpp>

#include <string>

namespace pdstat {

/// The runtime is one that we know, but not this version, processor or collector.
class Unsupported : public perfdata::Error {
public:
    explicit Unsupported(const std::string& message) : Error{perfdata::Errc::bad_region, message} {}
};

/// The runtime has no region, and we may not read the memory that its figures are in.
class Untraceable : public perfdata::Error {
public:
    explicit Untraceable(const std::string& message) : Error{perfdata::Errc::permission_denied, message} {}
};

}  // namespace pdstat
