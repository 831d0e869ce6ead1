#include "jstat_like/sources/recording/ssh.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <perfdata/error.hpp>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

namespace pdstat::recording {
namespace {

using perfdata::os::Descriptor;

perfdata::Error ssh_failure(int error) {
    return {perfdata::Errc::system,
            fmt::format("cannot run ssh: {}", std::generic_category().message(error))};
}

std::pair<Descriptor, Descriptor> socket_pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        throw ssh_failure(errno);
    }
    return {Descriptor{ends[0]}, Descriptor{ends[1]}};
}

/// In a session of its own, so that it cannot write over our screen or take our keys.
pid_t spawn_apart(std::vector<std::string> words, int output, int errors) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);
    posix_spawn_file_actions_t files;
    ::posix_spawn_file_actions_init(&files);
    ::posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&files, errors, STDERR_FILENO);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t none;
    ::sigemptyset(&none);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    pid_t pid = 0;
    const int error = ::posix_spawnp(&pid, arguments[0], &files, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&files);
    if (error != 0) {
        throw ssh_failure(error);
    }
    return pid;
}

}  // namespace

SshRecorder::SshRecorder(const std::string& host, std::chrono::nanoseconds interval) {
    auto [output, their_output] = socket_pair();
    auto [errors, their_errors] = socket_pair();
    const auto millis = std::chrono::ceil<std::chrono::milliseconds>(interval).count();
    pid_ = spawn_apart({"ssh", "-T", "-o", "BatchMode=yes", "--", host, "pdstat", "record", "-o", "-",
                        "--interval", fmt::format("{}ms", millis)},
                       their_output.get(), their_errors.get());
    output_ = std::move(output);
    errors_ = std::move(errors);
}

SshRecorder::~SshRecorder() {
    ::kill(pid_, SIGTERM);
    ::waitpid(pid_, nullptr, 0);
}

Descriptor SshRecorder::output() const { return Descriptor{::fcntl(output_.get(), F_DUPFD_CLOEXEC, 0)}; }

std::string SshRecorder::last_words() const {
    constexpr int patience_millis = 500;
    constexpr std::size_t longest = 200;
    // ssh may write its message just after it has closed its output.
    pollfd hang_up{.fd = errors_.get(), .events = POLLRDHUP, .revents = 0};
    ::poll(&hang_up, 1, patience_millis);
    std::string text(std::size_t{64} * 1024, '\0');
    text.resize(static_cast<std::size_t>(
        std::max<ssize_t>(::recv(errors_.get(), text.data(), text.size(), MSG_DONTWAIT), 0)));
    text.resize(text.find_last_not_of("\r\n") + 1);
    return text.substr(text.rfind('\n') + 1, longest);
}

}  // namespace pdstat::recording
