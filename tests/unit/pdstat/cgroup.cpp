#include <doctest/doctest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <limits>

#include "jstat_like/sources/kernel/cgroup_meter.hpp"
#include "jstat_like/sources/kernel/cgroup_names.hpp"

namespace {

namespace fs = std::filesystem;
using namespace pdstat;
using namespace std::chrono_literals;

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
        std::ofstream{top_ + cgroup + "/" + file} << text << '\n';
    }

    /// Reading it then fails, even for root.
    void spoil(const std::string& file) const {
        fs::remove(top_ + file);
        fs::create_directory(top_ + file);
    }

    [[nodiscard]] HostReadings mounted(bool unified, const std::string& root = "/") const {
        return HostReadings{
            {{.unified = unified, .controllers = "rw,cpu,memory", .root = root, .point = top_}}};
    }

private:
    std::string top_ = fs::temp_directory_path() / ("cgroups-" + std::to_string(::getpid()));
};

std::optional<double> quota_of(const std::string& cgroups, HostReadings host, pid_t pid = no_process) {
    CpuCgroup cgroup;
    cgroup.read_limits(pid, cgroups, host);
    return cgroup.quota();
}

Resources memory_of(const std::string& cgroups, HostReadings host) {
    MemoryCgroup cgroup;
    cgroup.read_limits(no_process, cgroups, host);
    Resources resources;
    cgroup.read_use(host, resources);
    return resources;
}

TEST_CASE("a v2 quota is the least of a cgroup's and its ancestors'") {
    const Tree tree;
    tree.add("/pod", "cpu.max", "150000 100000");
    tree.add("/pod/free", "cpu.max", "max 100000");
    tree.add("/pod/tight", "cpu.max", "5000 20000");
    tree.add("/pod/tight/uncontrolled");
    tree.add("/other");
    CHECK(quota_of("0::/pod/free\n", tree.mounted(true)) == 1.5);
    CHECK(quota_of("0::/pod/tight/uncontrolled\n", tree.mounted(true)) == 0.25);
    CHECK(quota_of("0::/other\n", tree.mounted(true)) == no_quota);

    tree.add("/pod", "cpu.max", "50000 100000");
    CHECK(quota_of("0::/pod/free\n", tree.mounted(true)) == 0.5);
}

TEST_CASE("a host with both versions uses the one with the CPU controller") {
    const Tree tree;
    tree.add("/a:b", "cpu.cfs_quota_us", "300000");
    tree.add("/a:b", "cpu.cfs_period_us", "100000");
    tree.add("/free", "cpu.cfs_quota_us", "-1");
    CHECK(quota_of("3:cpuset:/free\n2:cpu,cpuacct:/a:b\n0::/free\n", tree.mounted(false)) == 3);
    CHECK(quota_of("2:cpu,cpuacct:/free\n", tree.mounted(false)) == no_quota);
}

TEST_CASE("a mount of a part of the hierarchy shows only that part") {
    const Tree tree;
    tree.add("/", "cpu.max", "200000 100000");
    CHECK(quota_of("0::/docker/one\n", tree.mounted(true, "/docker/one")) == 2);
    CHECK_FALSE(quota_of("0::/docker/one2\n", tree.mounted(true, "/docker/one")));
    CHECK_FALSE(quota_of("0::/../sibling\n", tree.mounted(true)));
    CHECK_FALSE(quota_of("0::/missing\n", tree.mounted(true)));
}

TEST_CASE("mountinfo gives the hierarchies' mounts") {
    const auto mounts = cgroup_mounts(
        "30 1 0:1 / /cg/set rw - cgroup cgroup rw,cpuset\n"
        "31 1 0:2 /a\\134x2db /cg/my\\040cpu rw shared:1 master:2 - cgroup cgroup rw,cpu,cpuacct\n"
        "32 1 0:3 / /cg/unified rw - cgroup2 cgroup2 rw\n"
        "33 1 0:4 / /slow rw - fuse.sshfs host rw\n"
        "34 33 0:3 / /slow/cg rw - cgroup2 cgroup2 rw\n");
    REQUIRE(mounts.size() == 3);
    CHECK(mounts[1].root == "/a\\x2db");
    CHECK(mounts[1].point == "/cg/my cpu");
    CHECK_FALSE(mounts[1].unified);
    CHECK(mounts[2].unified);
}

TEST_CASE("a container id is found in each runtime's cgroup names") {
    const std::string id(64, 'a');
    for (const std::string& path :
         {"/docker/" + id, "/system.slice/docker-" + id + ".scope", "/kubepods/pod12ab-34/crio-" + id,
          "/libpod-" + id + ".scope/container"}) {
        CHECK(container_id("0::" + path + "\n") == id);
    }
    CHECK(container_id("0::/user.slice/" + id + "0\n").empty());
}

TEST_CASE("other platforms' containers have ids too") {
    const auto id_in = [](const std::string& path) { return container_id("0::" + path + "\n"); };
    const std::string task(32, 'c');
    CHECK(id_in("/ecs/" + task + "/" + task + "-2470140894") == task + "-2470140894");
    CHECK(id_in("/garden/good/6f265890-5165-7fab-6b52-18d1") == "6f265890-5165-7fab-6b52-18d1");
    CHECK(id_in("/lxc.payload.web1/system.slice/tomcat.service") == "web1");
    CHECK(id_in("/lxc/101/ns") == "101");
    CHECK(id_in("/machine.slice/machine-build\\x2d7.scope/payload") == "build-7");
    CHECK(id_in("/nomad.slice/share.slice/8c1d.web.scope") == "8c1d.web");
    CHECK(id_in("/system.slice/tomcat10.service").empty());
}

TEST_CASE("a pod's uid is found under either cgroup driver") {
    const std::string uid = "2c48913c-b29f-11e7-9350-020968147796";
    CHECK(pod_uid("0::/kubepods/burstable/pod" + uid + "/abc\n") == uid);
    CHECK(pod_uid("0::/kubepods.slice/kubepods-pod2c48913c_b29f_11e7_9350_020968147796.slice/x.scope\n") ==
          uid);
    CHECK(pod_uid("0::/machine.slice/libpod-" + std::string(64, 'a') + ".scope\n").empty());
}

TEST_CASE("a systemd service is named only if the process is directly in it") {
    CHECK(systemd_service("0::/system.slice/shop\\x2dapi.service\n") == "shop-api");
    CHECK(systemd_service("1:name=systemd:/system.slice/kafka.service\n0::/\n") == "kafka");
    CHECK(systemd_service("0::/user.slice/user@1000.service/app.slice/terminal.scope\n").empty());
}

TEST_CASE("a quota that cannot be read is unknown") {
    const Tree tree;
    tree.add("/pod/garbled", "cpu.max", "soon 100000");
    tree.add("/closed/inner", "cpu.max", "max 100000");
    tree.spoil("/closed/cpu.max");
    CHECK_FALSE(quota_of("0::/pod/garbled\n", tree.mounted(true)));
    CHECK_FALSE(quota_of("0::/closed/inner\n", tree.mounted(true)));
    CHECK_FALSE(quota_of("", tree.mounted(true)));
}

TEST_CASE("a cgroup above our namespace is found through a mount of the whole hierarchy") {
    const Tree tree;
    tree.add("/other/pod/app", "cpu.max", "10000 100000");
    tree.add("/pods/pod/app", "cpu.max", "75000 100000");
    tree.add("/pods/pod/app", "cgroup.procs", "17\n0");
    CHECK(quota_of("0::/../../pod/app\n", tree.mounted(true, "/../../..")) == 0.75);
    CHECK_FALSE(quota_of("0::/../../pod/app\n", tree.mounted(true, "/../../.."), -1));
}

TEST_CASE("throttling is that of the cgroups with a quota") {
    const Tree tree;
    tree.add("/pod/app", "cpu.stat", "nr_throttled 0\nthrottled_usec 0");
    tree.add("/pod", "cpu.max", "50000 100000");
    tree.add("/pod", "cpu.stat", "nr_periods 68\nnr_throttled 22\nthrottled_usec 1500000");
    HostReadings host = tree.mounted(true);
    CpuCgroup cgroup;
    cgroup.read_limits(no_process, "0::/pod/app\n", host);
    Scheduling scheduling;
    cgroup.read_throttling(host, scheduling);
    CHECK(scheduling.throttled == 1500ms);
    CHECK(scheduling.quota_exhausted.value_or(0s).count() == doctest::Approx(2.2));
}

TEST_CASE("a memory limit is set beside the use of the cgroup that has it, less idle file cache") {
    const Tree tree;
    tree.add("/pod", "memory.max", "1000");
    tree.add("/pod", "memory.current", "900");
    tree.add("/pod", "memory.stat", "anon 600\ninactive_file 250");
    tree.add("/pod/app", "memory.max", "max");
    tree.add("/pod/app", "memory.events", "oom 3\noom_kill 2");
    const Resources second = memory_of("0::/pod/app\n", tree.mounted(true));
    CHECK(second.memory_limit == 1000);
    CHECK(second.cgroup_memory == 650);
    CHECK(second.oom_kills == 2);

    tree.add("/free", "memory.limit_in_bytes", "9223372036854771712");
    tree.add("/free/app", "memory.limit_in_bytes", "4096");
    tree.add("/free/app", "memory.usage_in_bytes", "3000");
    tree.add("/free/app", "memory.stat", "inactive_file 1\ntotal_inactive_file 1000");
    CHECK(memory_of("4:memory:/free/app\n", tree.mounted(false)).cgroup_memory == 2000);
    CHECK_FALSE(memory_of("4:memory:/free\n", tree.mounted(false)).memory_limit);
}

}  // namespace
