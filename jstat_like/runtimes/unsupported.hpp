#pragma once

#include <perfdata/error.hpp>

#include <string>

namespace pdstat {

/// The runtime is one that we know, but not this version, processor or collector.
class Unsupported : public perfdata::Error {
public:
    explicit Unsupported(const std::string& message) : Error{perfdata::Errc::bad_region, message} {}
};

}  // namespace pdstat
