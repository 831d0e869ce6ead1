#include "jstat_like/sources/recording/unpacker.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>
#include <perfdata/error.hpp>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "jstat_like/sources/recording/chunk.hpp"

namespace pdstat::recording {
namespace {

constexpr std::string_view chunk_magic = "\x28\xB5\x2F\xFD";
constexpr std::size_t block_header_size = 3;
constexpr int largest_window_log = 23;
/// Real recordings expand 10 to 100 times.
constexpr std::uint64_t most_expansion = 1000;
/// This much text is accepted whatever its expansion.
constexpr std::uint64_t free_text = std::uint64_t{1} << 20;
constexpr int most_faults_named = 5, most_faults = 200;

bool is_regular_file(int descriptor) {
    struct stat status{};
    return ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

[[noreturn]] void refuse_past_limit(const std::string& message) {
    throw perfdata::Error{perfdata::Errc::limit_exceeded, message};
}

}  // namespace

Unpacker::Unpacker(Input input, Remark remark)
    : input_{std::move(input)},
      remark_{std::move(remark)},
      is_file_{is_regular_file(input_.descriptor.get())},
      context_{::ZSTD_createDCtx(), ::ZSTD_freeDCtx} {
    if (!context_) {
        throw std::bad_alloc{};
    }
    ::ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, largest_window_log);
    begin_chunk();
}

std::string_view Unpacker::next() {
    std::string_view lines;
    while (lines.empty() && (!is_lost_ || find_chunk())) {
        const Stop stop = unpack();
        if (stop == Stop::chunk_ended) {
            lines = std::string_view{text_.data(), filled_}.substr(given_);
            begin_chunk();
            continue;
        }
        if (stop == Stop::needs_input) {
            // The rest of a chunk may be a minute away in a pipe.
            lines = is_file_ ? "" : take_checked();
            if (!lines.empty() || read_more()) {
                continue;
            }
            if (consumed_ == chunk_start_) {
                break;
            }
        }
        lines = abandon_chunk(stop);
    }
    return lines;
}

void Unpacker::complain(std::string_view fault) {
    if (++faults_ > most_faults) {
        refuse_past_limit(fmt::format("it is damaged in more than {} places", most_faults));
    }
    if (faults_ <= most_faults_named) {
        remark_(fmt::format("{}: {}", input_.name, fault));
    }
}

Unpacker::Stop Unpacker::unpack() {
    while (consumed_ < packed_.size()) {
        text_.resize(std::max(text_.size(), filled_ + ZSTD_BLOCKSIZE_MAX));
        // zstd asks for a block together with the next block's header. We give it the block alone, so that
        // a damaged header does not lose the good block before it.
        const std::size_t step = wanted_ > block_header_size ? wanted_ - block_header_size : wanted_;
        ZSTD_inBuffer input{&packed_[consumed_], std::min(step, packed_.size() - consumed_), 0};
        ZSTD_outBuffer output{&text_[filled_], text_.size() - filled_, 0};
        wanted_ = ::ZSTD_decompressStream(context_.get(), &output, &input);
        if (::ZSTD_isError(wanted_) != 0) {
            return Stop::damaged;
        }
        consumed_ += input.pos;
        filled_ += output.pos;
        all_text_ += output.pos;
        if (all_text_ > free_text + most_expansion * (dropped_ + packed_.size())) {
            refuse_past_limit(fmt::format("it expands more than {} times", most_expansion));
        }
        if (std::max(filled_, consumed_ - chunk_start_) > largest_chunk - ZSTD_BLOCKSIZE_MAX) {
            refuse_past_limit(fmt::format("a zstd frame in it holds {} MiB or more", largest_chunk >> 20));
        }
        if (wanted_ == 0) {
            return Stop::chunk_ended;
        }
    }
    return Stop::needs_input;
}

std::string_view Unpacker::take_checked() {
    const std::string_view text{text_.data(), filled_};
    const std::size_t first = given_;
    while (searched_ < text.size()) {
        const std::size_t newline = text.find('\n', searched_);
        if (newline == std::string_view::npos) {
            searched_ = text.size();
            break;
        }
        searched_ = newline + 1;
        const std::size_t start = text.substr(0, newline).rfind('\n') + 1;
        const std::string_view line = text.substr(start, searched_ - start);
        if (line.starts_with(check_line_start)) {
            const bool is_sound = line == check_line(text.substr(given_, start - given_));
            given_ = is_sound ? searched_ : given_;
            searched_ = is_sound ? searched_ : std::string_view::npos;
        }
    }
    return text.substr(first, given_ - first);
}

std::string_view Unpacker::abandon_chunk(Stop stop) {
    const std::string_view lines = take_checked();
    const std::uint64_t offset = dropped_ + chunk_start_;
    const bool is_between_batches = wanted_ == block_header_size && given_ == filled_;
    if (stop == Stop::damaged) {
        complain(offset == 0 && !packed_.starts_with(chunk_magic)
                     ? "it does not start as a recording does"
                     : fmt::format("damaged after byte {} ({}); that part is left out", offset,
                                   ::ZSTD_getErrorName(wanted_)));
    } else if (!input_.may_grow || !is_between_batches) {
        complain(fmt::format("cut short after byte {}; what comes before the cut is read", offset));
    }
    consumed_ = chunk_start_ + 1;
    is_lost_ = true;
    return lines;
}

bool Unpacker::find_chunk() {
    const std::uint64_t lost_at = dropped_ + consumed_;
    std::size_t found = 0;
    while ((found = packed_.find(chunk_magic, consumed_)) == std::string::npos) {
        // The last few bytes may be the start of the magic.
        consumed_ = std::max(consumed_, packed_.size() - std::min(packed_.size(), chunk_magic.size() - 1));
        chunk_start_ = consumed_;
        if (dropped_ + consumed_ - lost_at > largest_chunk) {
            refuse_past_limit(fmt::format("{} MiB of it in a row are no recording", largest_chunk >> 20));
        }
        if (!read_more()) {
            return false;
        }
    }
    consumed_ = found;
    is_lost_ = false;
    begin_chunk();
    return true;
}

void Unpacker::begin_chunk() {
    wanted_ = ::ZSTD_initDStream(context_.get());
    chunk_start_ = consumed_;
    filled_ = given_ = searched_ = 0;
}

bool Unpacker::read_more() {
    constexpr std::size_t piece = std::size_t{64} * 1024;
    if (input_.before_read && !is_drained_) {
        input_.before_read(input_.descriptor.get());
    }
    packed_.erase(0, chunk_start_);
    dropped_ += chunk_start_;
    consumed_ -= std::exchange(chunk_start_, 0);
    const std::size_t size = packed_.size();
    packed_.resize(size + piece);
    ssize_t length = 0;
    while (!is_drained_ && (length = ::read(input_.descriptor.get(), &packed_[size], piece)) < 0) {
        if (errno != EINTR && errno != EAGAIN) {
            throw perfdata::Error{perfdata::Errc::system, std::generic_category().message(errno)};
        }
        pollfd readable{.fd = input_.descriptor.get(), .events = POLLIN, .revents = 0};
        ::poll(&readable, 1, -1);
    }
    packed_.resize(size + static_cast<std::size_t>(length));
    is_drained_ = length == 0;
    return !is_drained_;
}

}  // namespace pdstat::recording
