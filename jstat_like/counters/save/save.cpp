#include "jstat_like/counters/save/save.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "jstat_like/common/output.hpp"
#include "jstat_like/sources/region_stream.hpp"
#include "jstat_like/sources/target_word.hpp"
#include "perfdata/finder/location.hpp"
#include "perfdata/os/text.hpp"

namespace pdstat {
namespace {

using perfdata::Errc;
using perfdata::Error;

[[noreturn]] void refuse_to_save(const std::string& file, std::string_view reason,
                                 Errc code = Errc::invalid_argument) {
    throw Error{code, fmt::format("cannot save to {}: {}", file, reason)};
}

[[noreturn]] void fail(const std::string& file, int error) {
    refuse_to_save(file,
                   error == EEXIST ? "it exists; choose another name, or pass --force"
                                   : perfdata::os::describe_error(error),
                   Errc::system);
}

void check_destination(const std::string& file) {
    std::error_code ignored;
    const auto resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(file, ignored), ignored);
    if (!perfdata::finder::region_file(resolved.native()).empty()) {
        refuse_to_save(
            file, "that directory is for live regions, and JVMs delete other files in it; choose another");
    }
    if (struct stat status{}; ::lstat(file.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        refuse_to_save(file,
                       "it exists and is not a regular file; name a new file, or - for standard output");
    }
}

bool move_into_place(const char* draft, const char* file, bool replace) {
    if (::renameat2(AT_FDCWD, draft, AT_FDCWD, file, replace ? 0 : RENAME_NOREPLACE) == 0) {
        return true;
    }
    // NFS has no RENAME_NOREPLACE, and link() does not replace either.
    return errno == EINVAL && ::link(draft, file) == 0 && ::unlink(draft) == 0;
}

void write_file(const SaveOptions& options, std::string_view region) {
    check_destination(options.file);
    std::ignore = std::signal(SIGXFSZ, SIG_IGN);
    std::string draft = std::filesystem::path{options.file}.replace_filename(".pdstat-XXXXXX");
    const perfdata::os::Descriptor file{::mkostemp(draft.data(), O_CLOEXEC)};
    if (!file) {
        fail(options.file, errno);
    }
    if (!write_all(file.get(), region) || ::fsync(file.get()) != 0 ||
        !move_into_place(draft.c_str(), options.file.c_str(), options.force)) {
        const int error = errno;
        ::unlink(draft.c_str());
        fail(options.file, error);
    }
}

}  // namespace

void save(const SaveOptions& options) {
    const bool to_stdout = options.file == "-";
    if (to_stdout && stdout_is_terminal()) {
        refuse_to_save("a terminal", "a region is binary; redirect standard output, or name a file");
    }
    RegionStream region{resolve_target(options.target)};
    region.play({}, [&](const perfdata::Snapshot& snapshot) {
        if (snapshot.freshness() == perfdata::Freshness::torn) {
            refuse_to_save(options.file,
                           "there is no consistent copy to take; `pdstat dump` shows the values as they are",
                           Errc::bad_region);
        }
        std::string copy{reinterpret_cast<const char*>(snapshot.bytes().data()), snapshot.bytes().size()};
        copy.resize(snapshot.capacity());
        to_stdout ? print(copy) : write_file(options, copy);
    });
}

}  // namespace pdstat
