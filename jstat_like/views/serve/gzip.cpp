#include "jstat_like/views/serve/gzip.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <memory>
#include <new>

namespace pdstat::serve {

Body gzipped(const Body& plain) {
    constexpr int with_gzip_header = MAX_WBITS + 16;
    constexpr int default_memory_level = 8;
    constexpr uInt piece_bytes = 64 * 1024;

    z_stream stream{};
    if (::deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, with_gzip_header, default_memory_level,
                       Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc{};
    }
    const std::unique_ptr<z_stream, decltype(&::deflateEnd)> ender{&stream, &::deflateEnd};
    Body packed;
    const auto pack = [&](std::string_view text, int flush) {
        stream.next_in = reinterpret_cast<const Bytef*>(text.data());
        stream.avail_in = static_cast<uInt>(text.size());
        do {
            if (stream.avail_out == 0) {
                stream.next_out = reinterpret_cast<Bytef*>(packed.emplace_back(piece_bytes, '\0').data());
                stream.avail_out = piece_bytes;
            }
        } while (::deflate(&stream, flush) == Z_OK && stream.avail_out == 0);
    };
    for (const std::string& piece : plain) {
        pack(piece, Z_NO_FLUSH);
    }
    pack({}, Z_FINISH);
    packed.back().resize(piece_bytes - stream.avail_out);
    return packed;
}

}  // namespace pdstat::serve
