// A running JVM's own C++ fields, found by name in the table that `libjvm.so` exports for debuggers.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "perfdata/finder/memory.hpp"

namespace pdstat::hotspot {

using Address = std::uint64_t;

class VmFields {
public:
    /// Reads the fields of the types that we use from the library at `base`.
    VmFields(const perfdata::finder::Memory& memory, Address base);

    /// Has no fields if the process's memory may not be read.
    [[nodiscard]] static VmFields of_process(pid_t pid);

    /// The offset of a field, such as `Thread::_tlab`, or the address of a static one. A field that has
    /// moved is sought under its other name too.
    [[nodiscard]] std::optional<Address> operator()(std::string_view name,
                                                    std::string_view other_name = "") const;

private:
    VmFields() = default;

    std::map<std::string, Address, std::less<>> fields_;
};

/// An address in the JVM from which to follow fields. Once a step has failed, all later ones give nothing.
class Place {
public:
    Place(const perfdata::finder::Memory& memory, std::optional<Address> address)
        : memory_{&memory}, address_{address} {}

    /// The field at that offset in the object here.
    [[nodiscard]] Place operator+(std::optional<Address> offset) const {
        return {*memory_, address_ && offset ? std::optional{*address_ + *offset} : std::nullopt};
    }

    /// What the pointer here points to.
    [[nodiscard]] Place pointee() const {
        const auto pointer = get<Address>();
        return {*memory_, pointer != 0U ? pointer : std::nullopt};
    }

    template <typename Plain>
    [[nodiscard]] std::optional<Plain> get() const {
        return address_ ? memory_->get<Plain>(*address_) : std::nullopt;
    }

    [[nodiscard]] std::optional<Address> address() const { return address_; }

private:
    const perfdata::finder::Memory* memory_;
    std::optional<Address> address_;
};

}  // namespace pdstat::hotspot
