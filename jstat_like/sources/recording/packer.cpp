#include "jstat_like/sources/recording/packer.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>
#include <zstd.h>
#include <perfdata/error.hpp>

#include <array>
#include <utility>

#include "jstat_like/sources/recording/chunk.hpp"

namespace pdstat::recording {
namespace {

constexpr std::size_t usual_moments_in_chunk = 60;
constexpr std::size_t usual_text_in_chunk = std::size_t{4} << 20;
constexpr std::size_t usual_text_in_batch = std::size_t{1} << 20;
constexpr std::size_t most_sample_text_in_moment = largest_chunk / 2;

}  // namespace

std::string check_line(std::string_view batch) {
    return fmt::format("{}{}}}\n", check_line_start,
                       ::crc32_z(0, reinterpret_cast<const Bytef*>(batch.data()), batch.size()));
}

Packer::Packer(RecordingHeader header)
    : header_{std::move(header)}, context_{::ZSTD_createCCtx(), ::ZSTD_freeCCtx} {
    if (!context_) {
        throw std::bad_alloc{};
    }
    // The window holds a moment of a few hundred processes, so that each sample is compressed against the
    // previous one of its process.
    for (const auto& [parameter, value] :
         {std::pair{ZSTD_c_compressionLevel, 7}, std::pair{ZSTD_c_windowLog, 20},
          std::pair{ZSTD_c_hashLog, 17}, std::pair{ZSTD_c_checksumFlag, 1}}) {
        ::ZSTD_CCtx_setParameter(context_.get(), parameter, value);
    }
}

void Packer::add(const Frame& frame, std::chrono::nanoseconds since_boot) {
    if (moments_in_chunk_++ == 0) {
        append_line(batch_, header_);
    }
    MomentHead head{
        .time = frame.time, .since_boot = since_boot, .skipped = frame.skipped, .ended = frame.ended};
    samples_.clear();
    // The head is encoded once only to count its items. Each sample may add one more, if it is skipped.
    std::size_t items = append_line(samples_, head) + frame.samples.size();
    samples_.clear();
    for (const Sample& sample : frame.samples) {
        const std::size_t start = samples_.size();
        const std::size_t own_items = append_line(samples_, sample);
        if (samples_.size() - start > longest_recorded_line || samples_.size() > most_sample_text_in_moment ||
            items + own_items > most_items_in_moment || head.samples == most_samples_in_moment) {
            samples_.resize(start);
            head.skipped.push_back(
                {.pid = sample.key.pid, .reason = SkipReason::too_large, .message = "too much to record"});
        } else {
            items += own_items;
            ++head.samples;
        }
    }
    append_line(batch_, head);
    batch_ += samples_;
}

bool Packer::is_full() const { return batch_.size() >= usual_text_in_batch; }

std::string Packer::take_batch() {
    return pack(moments_in_chunk_ >= usual_moments_in_chunk ||
                text_in_chunk_ + batch_.size() >= usual_text_in_chunk);
}

std::string Packer::take_last_batch() { return moments_in_chunk_ > 0 ? pack(true) : ""; }

std::string Packer::pack(bool ends_chunk) {
    if (!batch_.empty()) {
        batch_ += check_line(batch_);
    }
    std::string packed;
    std::array<char, 16384> piece{};
    ZSTD_inBuffer input{batch_.data(), batch_.size(), 0};
    for (std::size_t left = 1; left != 0;) {
        ZSTD_outBuffer output{piece.data(), piece.size(), 0};
        left =
            ::ZSTD_compressStream2(context_.get(), &output, &input, ends_chunk ? ZSTD_e_end : ZSTD_e_flush);
        if (::ZSTD_isError(left) != 0) {
            throw perfdata::Error{perfdata::Errc::system,
                                  fmt::format("cannot compress: {}", ::ZSTD_getErrorName(left))};
        }
        packed.append(piece.data(), output.pos);
    }
    text_in_chunk_ = ends_chunk ? 0 : text_in_chunk_ + batch_.size();
    moments_in_chunk_ = ends_chunk ? 0 : moments_in_chunk_;
    batch_.clear();
    return packed;
}

}  // namespace pdstat::recording
