// time_runs RUNS PROGRAM [ARGUMENT...]: prints the microseconds and peak resident KiB of each run.
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
    if (argc < 3) {
        return EXIT_FAILURE;
    }
    posix_spawn_file_actions_t quiet;
    ::posix_spawn_file_actions_init(&quiet);
    ::posix_spawn_file_actions_adddup2(&quiet, ::open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    for (long runs = std::strtol(argv[1], nullptr, 10); runs > 0; --runs) {
        const auto began = std::chrono::steady_clock::now();
        pid_t child = 0;
        int status = 0;
        rusage usage{};
        if (::posix_spawn(&child, argv[2], &quiet, nullptr, argv + 2, environ) != 0 ||
            ::wait4(child, &status, 0, &usage) != child || status != 0) {
            return EXIT_FAILURE;
        }
        const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - began;
        std::puts((std::to_string(time.count()) + ' ' + std::to_string(usage.ru_maxrss)).c_str());
    }
    return EXIT_SUCCESS;
}
