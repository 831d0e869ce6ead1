#include "perfdata/proc/cgroup.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <limits>

namespace {

namespace fs = std::filesystem;
using namespace perfdata::proc;

constexpr double no_quota = std::numeric_limits<double>::infinity();
constexpr pid_t no_process = 0;

/// Folders that look like cgroups. Few test machines can have both versions' CPU controllers for real.
class Tree {
public:
    Tree() { add("/"); }
    Tree(const Tree&) = delete;
    Tree& operator=(const Tree&) = delete;
    ~Tree() { fs::remove_all(top_); }

    void add(const std::string& cgroup, const std::string& file = "cgroup.procs",
             const char* text = "") const {
        fs::create_directories(top_ + cgroup);
        std::ofstream{top_ + cgroup + "/cgroup.procs"} << "";
        std::ofstream{top_ + cgroup + "/" + file} << text << '\n';
    }

    [[nodiscard]] CpuQuotas mounted(bool unified, const std::string& root = "/") const {
        return CpuQuotas{{{.unified = unified, .root = root, .point = top_}}};
    }

private:
    std::string top_ = fs::temp_directory_path() / ("cgroups-" + std::to_string(::getpid()));
};

TEST_CASE("a v2 quota is the least of a cgroup's and its ancestors'") {
    const Tree tree;
    tree.add("/pod", "cpu.max", "150000 100000");
    tree.add("/pod/free", "cpu.max", "max 100000");
    tree.add("/pod/tight", "cpu.max", "5000 20000");
    tree.add("/pod/tight/uncontrolled");
    tree.add("/other");
    CpuQuotas quotas = tree.mounted(true);
    CHECK(quotas.of(no_process, "0::/pod/free\n") == 1.5);
    CHECK(quotas.of(no_process, "0::/pod/tight/uncontrolled\n") == 0.25);
    CHECK(quotas.of(no_process, "0::/other\n") == no_quota);

    tree.add("/pod", "cpu.max", "50000 100000");
    quotas.forget();
    CHECK(quotas.of(no_process, "0::/pod/free\n") == 0.5);
}

TEST_CASE("a host with both versions uses the one with the CPU controller") {
    const Tree tree;
    tree.add("/a:b", "cpu.cfs_quota_us", "300000");
    tree.add("/a:b", "cpu.cfs_period_us", "100000");
    tree.add("/free", "cpu.cfs_quota_us", "-1");
    CpuQuotas quotas = tree.mounted(false);
    CHECK(quotas.of(no_process, "3:cpuset:/free\n2:cpu,cpuacct:/a:b\n0::/free\n") == 3);
    CHECK(quotas.of(no_process, "2:cpu,cpuacct:/free\n") == no_quota);
}

TEST_CASE("a mount of a part of the hierarchy shows only that part") {
    const Tree tree;
    tree.add("/", "cpu.max", "200000 100000");
    CHECK(tree.mounted(true, "/docker/one").of(no_process, "0::/docker/one\n") == 2);
    CHECK_FALSE(tree.mounted(true, "/docker/one").of(no_process, "0::/docker/one2\n"));
    CHECK_FALSE(tree.mounted(true).of(no_process, "0::/../sibling\n"));
    CHECK_FALSE(tree.mounted(true).of(no_process, "0::/missing\n"));
}

TEST_CASE("mountinfo gives the CPU controller's mounts") {
    const auto mounts = cpu_cgroup_mounts(
        "30 1 0:1 / /cg/set rw - cgroup cgroup rw,cpuset\n"
        "31 1 0:2 /a\\134x2db /cg/my\\040cpu rw shared:1 master:2 - cgroup cgroup rw,cpu,cpuacct\n"
        "32 1 0:3 / /cg/unified rw - cgroup2 cgroup2 rw\n"
        "33 1 0:4 / /slow rw - fuse.sshfs host rw\n"
        "34 33 0:3 / /slow/cg rw - cgroup2 cgroup2 rw\n");
    REQUIRE(mounts.size() == 2);
    CHECK(mounts[0].root == "/a\\x2db");
    CHECK(mounts[0].point == "/cg/my cpu");
    CHECK_FALSE(mounts[0].unified);
    CHECK(mounts[1].unified);
}

TEST_CASE("a container id is found in each runtime's cgroup names") {
    const std::string id(64, 'a');
    for (const std::string& path :
         {"/docker/" + id, "/system.slice/docker-" + id + ".scope", "/kubepods/pod12ab-34/crio-" + id,
          "/libpod-" + id + ".scope/container"}) {
        CHECK(std::string{container_id("0::" + path + "\n")} == id);
    }
    CHECK(container_id("0::/user.slice/" + id + "0\n").empty());
}

}  // namespace
