// A recording is a series of chunks. Each is one zstd frame of lines, and can be read without the others.
//
// A chunk lasts about a minute, so that a line is compressed against those before it, and is written in
// batches. zstd's checksum comes only at its end. So each batch ends with a check line, by which a reader can
// trust the start of a chunk that is unfinished, cut or damaged.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace pdstat::recording {

/// The limit on a chunk's bytes, both before and after compression.
inline constexpr std::size_t largest_chunk = std::size_t{32} << 20;

inline constexpr std::string_view check_line_start = R"({"type":"check","crc32":)";

/// The line that follows a batch of lines.
[[nodiscard]] std::string check_line(std::string_view batch);

}  // namespace pdstat::recording
