#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <string>

#include "jstat_like/sample/codec.hpp"

struct ZSTD_CCtx_s;

namespace pdstat::recording {

/// Turns frames into the bytes of a recording.
class Packer {
public:
    explicit Packer(RecordingHeader header);

    /// A sample that would take the moment past a reader's limits is recorded as skipped.
    void add(const Frame& frame, std::chrono::nanoseconds since_boot);

    /// Whether so much waits that it should be taken now.
    [[nodiscard]] bool is_full() const;

    /// The bytes of the frames that were added since the last call. After them, a reader has those frames.
    [[nodiscard]] std::string take_batch();
    /// The same, and the end of the chunk. What follows may go into another file.
    [[nodiscard]] std::string take_last_batch();

private:
    [[nodiscard]] std::string pack(bool ends_chunk);

    RecordingHeader header_;
    std::shared_ptr<ZSTD_CCtx_s> context_;
    std::string batch_, samples_;
    std::size_t moments_in_chunk_ = 0, text_in_chunk_ = 0;
};

}  // namespace pdstat::recording
