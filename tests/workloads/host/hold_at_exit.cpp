// Preloaded ahead of perfdata's library, this keeps a program from finishing its `exit`, so that a test can
// read its last counters. It opens the FIFO that HOLD_AT_EXIT names, and goes on when the test closes that.
#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace {

const char* fifo = nullptr;
pid_t process = 0;

[[gnu::constructor]] void remember_fifo() {
    // The test's own child is held, and not the children of that.
    const char* parent = ::secure_getenv("HOLD_CHILD_OF");
    fifo = parent != nullptr && std::strtol(parent, nullptr, 10) == ::getppid()
               ? ::secure_getenv("HOLD_AT_EXIT")
               : nullptr;
    process = ::getpid();
}

[[gnu::destructor]] void hold() {
    if (fifo != nullptr && process == ::getpid()) {
        const int fd = ::open(fifo, O_RDONLY | O_CLOEXEC);
        for (char byte = 0; ::read(fd, &byte, 1) > 0;) {
        }
    }
}

}  // namespace
