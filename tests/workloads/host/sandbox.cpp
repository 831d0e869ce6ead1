// sandbox refuse|kill CALL,CALL... PROGRAM [ARGUMENT...]: runs a program under a seccomp filter.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "perfdata/os/system_calls.hpp"

int main(int argc, char** argv) {
    if (argc < 4) {
        return 2;
    }
    constexpr std::array<std::pair<std::string_view, unsigned>, 4> calls{{
        {"process_vm_readv", SYS_process_vm_readv},
        {"process_vm_writev", SYS_process_vm_writev},
        {"close_range", perfdata::os::close_range_call},
        {"unshare", SYS_unshare},
    }};
    const unsigned verdict =
        std::string_view{argv[1]} == "kill" ? SECCOMP_RET_KILL_PROCESS : SECCOMP_RET_ERRNO | EPERM;
    std::vector<sock_filter> rules{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
    for (const auto& [name, number] : calls) {
        if (std::string_view{argv[2]}.contains(name)) {
            rules.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number, 0, 1));
            rules.push_back(BPF_STMT(BPF_RET | BPF_K, verdict));
        }
    }
    rules.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
    const sock_fprog program{static_cast<unsigned short>(rules.size()), rules.data()};
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0) {
        ::execvp(argv[3], &argv[3]);
    }
    return 1;
}
