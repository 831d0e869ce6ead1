#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "perfdata/os/file.hpp"

struct ZSTD_DCtx_s;

namespace pdstat::recording {

/// Tells the user something that does not end the reading.
using Remark = std::function<void(std::string_view)>;

/// Is called with the descriptor before each read. It may wait, and may throw to end the reading.
using BeforeRead = std::function<void(int)>;

/// A file or a pipe that holds a recording.
struct Input {
    perfdata::os::Descriptor descriptor;
    std::string name;
    /// Whether a recorder may still be writing to it, so that an unfinished chunk is no fault.
    bool may_grow = false;
    BeforeRead before_read{};
};

/// Decompresses a recording. It gives only lines whose checksum is right, and remarks on the rest.
class Unpacker {
public:
    Unpacker(Input input, Remark remark);

    /// Whole lines, valid until the next call; empty at the end. It waits for a pipe. Throws Error if the
    /// input cannot be read or is past a limit.
    [[nodiscard]] std::string_view next();

    /// Remarks on a fault in the input, unless it has had many. Throws Error if it has had too many.
    void complain(std::string_view fault);

private:
    enum class Stop : std::uint8_t { chunk_ended, needs_input, damaged };

    [[nodiscard]] Stop unpack();
    /// Takes the batches of an unfinished chunk whose check lines are right.
    [[nodiscard]] std::string_view take_checked();
    /// Takes the good start of the chunk, and moves on to the next one.
    [[nodiscard]] std::string_view abandon_chunk(Stop stop);
    /// Skips damaged bytes up to the start of a chunk. False at the end of the input.
    [[nodiscard]] bool find_chunk();
    void begin_chunk();
    [[nodiscard]] bool read_more();

    Input input_;
    Remark remark_;
    bool is_file_;
    std::shared_ptr<ZSTD_DCtx_s> context_;

    std::string packed_;
    std::uint64_t dropped_ = 0;                   // bytes that came before `packed_`
    std::size_t chunk_start_ = 0, consumed_ = 0;  // in `packed_`
    std::size_t wanted_ = 0;                      // what zstd asks for next

    std::vector<char> text_;
    std::size_t filled_ = 0, given_ = 0, searched_ = 0;  // in `text_`
    std::uint64_t all_text_ = 0;

    int faults_ = 0;
    bool is_lost_ = false;  // whether the start of the next chunk must be searched for
    bool is_drained_ = false;
};

}  // namespace pdstat::recording
