// The floor under a scrape: makes the system calls that read each process, and does nothing with the bytes.
// A line of stdin is a pid and the files to read for it. Each empty line after those starts one pass, which
// is answered with a line.
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "perfdata/os/file.hpp"
#include "perfdata/proc/threads.hpp"

namespace {

namespace os = perfdata::os;
namespace proc = perfdata::proc;

struct Process {
    pid_t pid = 0;
    std::string descriptors, tasks;
    std::vector<std::string> files;
    std::optional<std::chrono::nanoseconds> used{};
};

os::Descriptor open_or_throw(const std::string& path) {
    os::Descriptor file = os::open_at(AT_FDCWD, path.c_str(), O_RDONLY);
    if (!file) {
        throw std::runtime_error{"cannot open " + path};
    }
    return file;
}

void list(const std::string& directory) {
    const os::Descriptor open = open_or_throw(directory);
    for (os::DirectoryNames names{open.get()}; names.next() != nullptr;) {
    }
}

void read_process(Process& process) {
    // The part of a small region that is in use.
    static std::array<char, 7424> buffer;
    for (const std::string& path : process.files) {
        if (::read(open_or_throw(path).get(), buffer.data(), buffer.size()) <= 0) {
            throw std::runtime_error{"cannot read " + path};
        }
    }
    list(process.descriptors);
    std::ignore = proc::allowed_cpus(process.pid);
    // The threads of a process that has not run have nothing new.
    if (const auto used = proc::process_cpu_time(process.pid); std::exchange(process.used, used) != used) {
        const os::Descriptor tasks = open_or_throw(process.tasks);
        proc::ThreadIds threads{tasks.get()};
        while (const auto thread = threads.next()) {
            std::ignore = proc::thread_times(tasks.get(), *thread);
        }
    }
}

std::vector<Process> processes_in(std::istream& input) {
    std::vector<Process> processes;
    for (std::string line; std::getline(input, line) && !line.empty();) {
        std::istringstream words{line};
        Process& process = processes.emplace_back();
        words >> process.pid;
        process.descriptors = fmt::format("/proc/{}/fd", process.pid);
        process.tasks = fmt::format("/proc/{}/task", process.pid);
        process.files.assign(std::istream_iterator<std::string>{words}, {});
    }
    return processes;
}

}  // namespace

int main() try {
    std::vector<Process> processes = processes_in(std::cin);
    for (std::string line; std::cin; std::getline(std::cin, line)) {
        list("/proc");
        for (Process& process : processes) {
            read_process(process);
        }
        std::cout << "done\n" << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
