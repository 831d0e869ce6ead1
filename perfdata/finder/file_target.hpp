// One region file, followed from sample to sample.
#pragma once

#include <perfdata/snapshot.hpp>

#include <string>

#include "perfdata/os/file.hpp"
#include "perfdata/reader/sampler.hpp"

namespace perfdata::finder {

/// A file in an `hsperfdata_*` directory is taken to be live, and any other to be a saved copy, which may be
/// of any age. The messages of its errors do not name the file.
class FileTarget {
public:
    /// Throws Error.
    explicit FileTarget(std::string path);

    /// See Reader::sample().
    const Snapshot& sample();

    [[nodiscard]] const std::string& path() const noexcept { return path_; }

private:
    const Snapshot& try_sample();

    std::string path_;
    bool live_;
    os::Descriptor file_;
    reader::Sampler sampler_;
};

}  // namespace perfdata::finder
