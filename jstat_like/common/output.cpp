#include "jstat_like/common/output.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <system_error>
#include <tuple>

#include "jstat_like/common/text.hpp"

namespace pdstat {

bool write_all(int fd, std::string_view bytes) noexcept {
    while (!bytes.empty()) {
        const ssize_t written = ::write(fd, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            pollfd writable{.fd = fd, .events = POLLOUT, .revents = 0};
            ::poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void print(std::string_view text) {
    // Not in main(), or a program that `pdstat run` starts would inherit it.
    [[maybe_unused]] static const auto previous = std::signal(SIGPIPE, SIG_IGN);
    if (write_all(STDOUT_FILENO, text)) {
        return;
    }
    if (errno == EPIPE) {
        throw OutputClosed{};
    }
    throw std::system_error{errno, std::generic_category(), "cannot write to standard output"};
}

void report(std::string_view message) {
    std::ignore = write_all(STDERR_FILENO, "pdstat: " + printable(message) + '\n');
}

bool stdout_is_terminal() noexcept {
    static const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
    return is_terminal;
}

std::string for_stdout(std::string_view text) {
    return stdout_is_terminal() ? printable(text) : valid_utf8(text);
}

}  // namespace pdstat
