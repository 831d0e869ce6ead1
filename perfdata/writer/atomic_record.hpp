// Values too large for one atomic, which any thread reads and replaces whole without a lock.
// A writer fills a spare copy and then makes it the current one, so a thread that is stopped half way
// holds up nobody.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace perfdata::detail {

using Word = std::uint64_t;

/// A fixed number of words, at first zero. `Copies - 1` threads can be writing at one moment.
template <std::size_t Copies>
class AtomicWords {
public:
    /// Names one state of the words: a count of the writes, and which copy holds it.
    using Version = std::uint64_t;

    explicit AtomicWords(std::size_t size) : size_{size}, words_(size * Copies) { busy_[0] = true; }

    [[nodiscard]] Version version() const noexcept { return current_.load(std::memory_order_acquire); }

    /// Fills `bytes`, a whole number of words, from one state.
    template <std::size_t Extent>
    // NOLINTNEXTLINE(modernize-use-nodiscard): only an update needs the version
    Version read(std::span<std::byte, Extent> bytes) const noexcept {
        for (;;) {
            const Version version = current_.load(std::memory_order_acquire);
            const auto* source = &words_[version % Copies * size_];
            const std::size_t end = bytes.size();
#pragma GCC unroll 64
            for (std::size_t at = 0; at < end; at += sizeof(Word)) {
                const Word word = (source++)->load(std::memory_order_acquire);
                std::memcpy(&bytes[at], &word, sizeof word);
            }
            if (current_.load(std::memory_order_relaxed) == version) {
                return version;
            }
        }
    }

    /// Replaces the leading words. Fails if the state is no longer `expected`, or if no copy is spare.
    template <std::size_t Extent>
    bool write(std::span<const std::byte, Extent> bytes, std::optional<Version> expected) noexcept {
        std::size_t copy = 0;
        while (busy_[copy].load(std::memory_order_relaxed) ||
               busy_[copy].exchange(true, std::memory_order_acquire)) {
            if (++copy == Copies) {
                return false;
            }
        }
        auto* target = &words_[copy * size_];
        const std::size_t end = bytes.size();
#pragma GCC unroll 64
        for (std::size_t at = 0; at < end; at += sizeof(Word)) {
            Word word = 0;
            std::memcpy(&word, &bytes[at], sizeof word);
            (target++)->store(word, std::memory_order_release);
        }
        Version old = expected.value_or(current_.load(std::memory_order_relaxed));
        while (!current_.compare_exchange_strong(old, (old / Copies + 1) * Copies + copy)) {
            if (expected) {
                busy_[copy].store(false, std::memory_order_release);
                return false;
            }
        }
        busy_[old % Copies].store(false, std::memory_order_release);
        return true;
    }

private:
    std::size_t size_;
    std::vector<std::atomic<Word>> words_;
    std::atomic<Version> current_{0};
    std::array<std::atomic<bool>, Copies> busy_{};
};

/// A plain struct, at first all zero bytes.
template <typename Record>
    requires(std::has_unique_object_representations_v<Record> && sizeof(Record) % sizeof(Word) == 0)
class AtomicRecord {
public:
    [[nodiscard]] Record load() const noexcept {
        Record record;
        words_.read(bytes_of(record));
        return record;
    }

    /// Applies `change` to the record as one step. It runs again if another thread got in first.
    template <typename Change>
    void update(const Change& change) noexcept {
        for (;;) {
            Record record;
            const auto version = words_.read(bytes_of(record));
            change(record);
            if (words_.write(std::as_bytes(bytes_of(record)), version)) {
                return;
            }
        }
    }

private:
    static auto bytes_of(Record& record) noexcept {
        return std::as_writable_bytes(std::span<Record, 1>{&record, 1});
    }

    AtomicWords<64> words_{sizeof(Record) / sizeof(Word)};
};

}  // namespace perfdata::detail
