#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "jstat_like/sample/figure.hpp"

namespace pdstat::recording {

/// How much a directory keeps.
struct Retention {
    std::chrono::nanoseconds age;
    Bytes size;
};

/// Appends to the files of a recording, and removes the oldest. It never changes a byte that it has written,
/// so a crash loses only unwritten bytes. A thread of its own does the writing: while the disk is full
/// or does not answer, bytes wait in memory, and standard error says so.
class DirectoryWriter {
public:
    /// Makes the directory if need be, and keeps other recorders out. Throws Error.
    DirectoryWriter(const std::string& path, Retention retention);
    DirectoryWriter(const DirectoryWriter&) = delete;
    DirectoryWriter& operator=(const DirectoryWriter&) = delete;
    ~DirectoryWriter();

    /// With `new_file`, the bytes start a file, whose first moment has that time.
    void append(std::string bytes, std::optional<WallTime> new_file);

    /// False while so many bytes wait for the disk that no more may be appended. Call it before each moment.
    [[nodiscard]] bool has_room();

    /// Waits a few seconds for all to be written. Throws Error if it is not.
    void finish();

private:
    struct Queue;
    class Disk;
    std::shared_ptr<Queue> queue_;
    std::thread thread_;
    bool was_full_ = false;
};

}  // namespace pdstat::recording
