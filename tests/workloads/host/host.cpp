// A host for the fault tests. It answers each line "COMMAND [NUMBER]" on stdin with one line on stdout.
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <string>
#include <thread>

#include "tests/workloads/host/subject.hpp"

// NOLINTBEGIN(concurrency-mt-unsafe): the tests are about exit
namespace {

using namespace std::chrono_literals;
using std::to_string;
using std::chrono::milliseconds;

void say(const std::string& line) { std::cout << line << '\n' << std::flush; }

bool has_input() {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    return ::poll(&input, 1, 0) != 0;
}

std::string collect(int times) {
    for (int done = 0; done < times; ++done) {
        subject::collect();
    }
    return to_string(subject::collections());
}

/// Collects until another command comes.
std::string stay_busy(int /*unused*/) {
    say("busy");
    while (!has_input()) {
        subject::collect();
    }
    return collect(0);
}

/// The longest that one kind of operation has taken.
struct Worst {
    void time(const std::function<void()>& operation) {
        const auto before = std::chrono::steady_clock::now();
        operation();
        longest =
            std::max(longest, std::chrono::floor<milliseconds>(std::chrono::steady_clock::now() - before));
        std::this_thread::sleep_for(1ms);
    }

    milliseconds longest{};
};

std::atomic<int>* map_own_file() {
    const int file = ::open("/tmp/direct", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    ::posix_fallocate(file, 0, 4096);
    return static_cast<std::atomic<int>*>(::mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
}

/// Until another command comes, times collections, `fork` and `mmap`. With `store_directly`, each collection
/// also writes to a mapped file in /tmp, as HotSpot's do.
std::string probe(int store_directly) {
    std::atomic<int>* cell = store_directly != 0 ? map_own_file() : nullptr;
    Worst hooks;
    Worst forks;
    Worst maps;
    std::jthread mapper{[&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            maps.time(
                [] { ::munmap(::mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096); });
        }
    }};
    say("probing");
    while (!has_input()) {
        hooks.time([&] {
            subject::collect();
            if (cell != nullptr) {
                ++*cell;
            }
        });
        forks.time([] {
            const pid_t child = ::fork();
            if (child == 0) {
                ::_exit(0);
            }
            ::waitpid(child, nullptr, 0);
        });
    }
    mapper = {};
    return to_string(hooks.longest.count()) + ' ' + to_string(forks.longest.count()) + ' ' +
           to_string(maps.longest.count());
}

/// The child takes over the conversation, and the parent goes on once it has exited.
std::string fork_child(int publishes) {
    const pid_t child = ::fork();
    if (child == 0) {
        if (publishes != 0) {
            subject::continue_in_child();
        }
        return to_string(::getpid());
    }
    int status = 0;
    ::waitpid(child, &status, 0);
    return "child ended " + to_string(status);
}

constexpr int reused_descriptors = 20;

/// Does what a daemon does: closes every descriptor, and opens files of its own under the same numbers.
std::string reuse_descriptors(int /*unused*/) {
    ::closefrom(STDERR_FILENO + 1);
    for (int opened = 0; opened < reused_descriptors; ++opened) {
        if (::memfd_create("hosts-own", 0) < 0) {
            return "failed";
        }
    }
    return "ok";
}

std::string check_descriptors(int /*unused*/) {
    for (int fd = STDERR_FILENO + 1; fd <= STDERR_FILENO + reused_descriptors; ++fd) {
        struct stat file{};
        if (::fstat(fd, &file) != 0 || file.st_size != 0) {
            return "descriptor " + to_string(fd) + " was touched";
        }
    }
    return "ok";
}

/// Blocks SIGTERM and takes it a while later, which works only if no other thread leaves it unblocked.
std::string wait_for_sigterm(int /*unused*/) {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    ::kill(::getpid(), SIGTERM);
    std::this_thread::sleep_for(50ms);
    const int taken = ::sigwaitinfo(&signals, nullptr);
    ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    return "got " + to_string(taken);
}

/// The blocked, pending and handled signals of this thread.
std::string describe_signals(int /*unused*/) {
    sigset_t blocked;
    sigset_t pending;
    ::pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
    ::sigpending(&pending);
    std::string description;
    for (int signal = 1; signal < 32; ++signal) {
        struct sigaction action{};
        ::sigaction(signal, nullptr, &action);
        description += to_string(::sigismember(&blocked, signal) + 2 * ::sigismember(&pending, signal) +
                                 (action.sa_handler != SIG_DFL ? 4 : 0));
    }
    return description;
}

/// Ends the main thread, and leaves one that ends when stdin does.
[[noreturn]] std::string exit_main_thread(int /*unused*/) {
    std::thread{[] {
        say("main has left");
        for (char byte = 0; ::read(STDIN_FILENO, &byte, 1) > 0;) {
        }
        std::puts("buffered until exit");
    }}.detach();
    ::pthread_exit(nullptr);
}

/// Until another command comes, opens and closes a descriptor. Says how often it did not get the lowest
/// number.
std::string count_stolen_descriptors(int /*unused*/) {
    say("counting");
    int stolen = 0;
    while (!has_input()) {
        const int fd = ::dup(STDIN_FILENO);
        stolen += fd == STDERR_FILENO + 1 ? 0 : 1;
        ::close(fd);
    }
    return to_string(stolen);
}

std::string outcome_of(int result) { return result == 0 ? "ok" : "error " + to_string(errno); }

/// Becomes uid 4242 of a new user namespace, with any further `flags`.
std::string enter_user_namespace(int flags) {
    const uid_t outside = ::geteuid();
    const std::string outcome = outcome_of(::unshare(CLONE_NEWUSER | flags));
    std::ofstream{"/proc/self/uid_map"} << "4242 " + to_string(outside) + " 1";
    return outcome;
}

std::string enter_own_mount_namespace(int /*unused*/) {
    return outcome_of(::setns(::open("/proc/self/ns/mnt", O_RDONLY | O_CLOEXEC), CLONE_NEWNS));
}

/// Starts a thread that does nothing but wake at that period.
std::string start_waking(int period) {
    std::thread{[period] {
        for (;;) {
            std::this_thread::sleep_for(milliseconds{period});
        }
    }}.detach();
    return "ok";
}

/// The same, but at every eighth waking the thread does the least that shows a stall and finds a deletion: it
/// looks up a file's name and writes a word to the file.
std::string start_waking_and_writing(int period) {
    std::thread{[period] {
        const std::string path = ::secure_getenv("HOST_FILE");
        const int file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        for (std::int64_t wakings = 0;; ++wakings) {
            struct stat found{};
            if (wakings % 8 == 0 &&
                (::lstat(path.c_str(), &found) != 0 || ::pwrite(file, &wakings, sizeof wakings, 0) < 0)) {
                std::abort();
            }
            std::this_thread::sleep_for(milliseconds{period});
        }
    }}.detach();
    return "ok";
}

std::string burn_cpu(int time) {
    for (const auto end = std::clock() + time * (CLOCKS_PER_SEC / 1000); std::clock() < end;) {
    }
    return "ok";
}

}  // namespace

int main() {
    // Unbuffered, so that has_input() and a child see each command.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
    std::atexit([] { std::puts(("exit handler: " + describe_signals(0)).c_str()); });
    const std::map<std::string, std::string (*)(int)> commands{
        {"collect", collect},
        {"busy", stay_busy},
        {"probe", probe},
        {"fork", fork_child},
        {"reuse-descriptors", reuse_descriptors},
        {"check-descriptors", check_descriptors},
        {"sigwait", wait_for_sigterm},
        {"signals", describe_signals},
        {"pthread_exit", exit_main_thread},
        {"count-stolen", count_stolen_descriptors},
        {"unshare", enter_user_namespace},
        {"setns", enter_own_mount_namespace},
        {"only-wake", start_waking},
        {"wake-and-write", start_waking_and_writing},
        {"burn", burn_cpu},
        {"setuid", [](int user) { return to_string(::setuid(static_cast<uid_t>(user))); }},
        {"exit", [](int status) -> std::string { std::exit(status); }},
        {"_exit", [](int status) -> std::string { ::_exit(status); }},
        {"exec", [](int /*unused*/) { return to_string(::execl("/proc/self/exe", "host", nullptr)); }},
    };
    subject::start();
    say("ready");
    for (std::string line; std::getline(std::cin, line);) {
        std::string command;
        int number = 0;
        std::istringstream{line} >> command >> number;
        const auto found = commands.find(command);
        say(found != commands.end() ? found->second(number) : subject::answer(command, number));
    }
}
// NOLINTEND(concurrency-mt-unsafe)
