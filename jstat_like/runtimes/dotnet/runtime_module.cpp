#include "jstat_like/runtimes/dotnet/runtime_module.hpp"

#include <elf.h>

#include <algorithm>
#include <array>
#include <vector>

#include "jstat_like/runtimes/dotnet/runtime_threads.hpp"
#include "perfdata/os/text.hpp"
#include "perfdata/proc/maps.hpp"
#include "perfdata/proc/process.hpp"
#include "perfdata/reader/decode.hpp"

namespace pdstat::dotnet {
namespace {

using perfdata::proc::Mapping;
using perfdata::proc::MappingKind;
using perfdata::proc::Maps;

/// A program that holds a runtime has more code than this, even one that NativeAOT compiled.
constexpr std::uint64_t least_program_code = 256 << 10;
/// The most by which a module's parts lie further apart in memory than in its file.
constexpr std::uint64_t widest_alignment = 16 << 20;
/// The runtime has about 10 segments, and under 400 KiB of data.
constexpr std::uint64_t most_segments = 64;
constexpr std::uint64_t most_searched_bytes = 1 << 20;

std::optional<std::uint64_t> entry_point(pid_t pid) {
    const std::string vector = perfdata::proc::read_whole(perfdata::proc::Path{pid, "auxv"}.c_str());
    for (std::size_t offset = 0; offset + sizeof(Elf64_auxv_t) <= vector.size();
         offset += sizeof(Elf64_auxv_t)) {
        if (perfdata::reader::load<std::uint64_t>(vector, offset) == AT_ENTRY) {
            return perfdata::reader::load<std::uint64_t>(vector, offset + sizeof(std::uint64_t));
        }
    }
    return std::nullopt;
}

std::optional<Mapping> find_runtime_code(pid_t pid, Maps& maps) {
    bool has_large_program = false;
    for (auto code = maps.next(MappingKind::executable, 0); code;
         code = maps.next(MappingKind::executable, code->end)) {
        if (code->path.ends_with("/libcoreclr.so")) {
            return code;
        }
        const bool is_library = code->path.ends_with(".so") || code->path.contains(".so.");
        has_large_program |= !is_library && code->end - code->start >= least_program_code;
    }
    const auto entry = has_large_program && has_runtime_thread(pid) ? entry_point(pid) : std::nullopt;
    return entry ? maps.next(MappingKind::executable, *entry) : std::nullopt;
}

/// The module's writable segments, the last one first: the variables follow the tables that the loader fills.
std::vector<Elf64_Phdr> data_segments(const perfdata::finder::Memory& memory, std::uint64_t module) {
    const auto header = memory.get<Elf64_Ehdr>(module).value_or(Elf64_Ehdr{});
    std::vector<Elf64_Phdr> segments;
    for (std::uint64_t index = std::min<std::uint64_t>(header.e_phnum, most_segments); index-- > 0;) {
        const auto segment = memory.get<Elf64_Phdr>(module + header.e_phoff + index * sizeof(Elf64_Phdr));
        if (segment && segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0) {
            segments.push_back(*segment);
        }
    }
    return segments;
}

}  // namespace

std::optional<std::uint64_t> find_runtime_module(pid_t pid) {
    Maps maps{pid};
    const auto code = find_runtime_code(pid, maps);
    if (!code) {
        return std::nullopt;
    }
    std::optional<std::uint64_t> base;
    const std::uint64_t lowest = code->start - std::min(code->start, code->file_offset + widest_alignment);
    for (auto part = maps.next(MappingKind::any, lowest); part && part->start <= code->start;
         part = maps.next(MappingKind::any, part->end)) {
        if (part->inode == code->inode && part->device == code->device && part->file_offset == 0) {
            base = part->start;
        }
    }
    return base;
}

std::optional<Version> parse_file_version(std::string_view text) {
    const auto take = [&] { return perfdata::os::parse_integer<int>(perfdata::os::take_until(text, '.')); };
    const auto major = take();
    const auto minor = take();
    const auto build = take();
    return major && minor && build ? std::optional{Version{*major, *minor, *build / 100}} : std::nullopt;
}

std::optional<Version> read_version(const perfdata::finder::Memory& memory, std::uint64_t module) {
    constexpr std::string_view stamp = "@(#)Version ";
    constexpr std::size_t longest_stamp = 48;
    constexpr std::size_t step = 8192;
    std::array<char, step + longest_stamp> buffer{};
    std::uint64_t searched = 0;
    for (const Elf64_Phdr& data : data_segments(memory, module)) {
        for (std::uint64_t at = 0; at < data.p_filesz && searched < most_searched_bytes;
             at += step, searched += step) {
            const auto bytes = memory.read(module + data.p_vaddr + at, buffer);
            const std::string_view text{bytes.data(), bytes.size()};
            if (const std::size_t found = text.find(stamp); found < step) {
                return parse_file_version(text.substr(found + stamp.size(), longest_stamp));
            }
        }
    }
    return std::nullopt;
}

}  // namespace pdstat::dotnet
