"""Old systems: `./dev` says what they lack, and the tarball runs on them."""
import os
import re
import shutil
import tarfile

import pytest

from support.hosts import old_library, published
from support.paths import BUILD, SOURCE
from support.processes import run, wait_until


def test_dev_names_what_is_too_old_before_it_installs_anything(tmp_path):
    """The stand-ins answer as on a new Ubuntu 22.04."""
    for tool in ("bash", "dirname", "sed", "sort"):
        (tmp_path / tool).symlink_to(shutil.which(tool))
    scripts = {
        "apt-cache": 'echo "  Candidate: $([[ $2 == meson ]] && echo 0.61.2-1 || echo 4:11.2.0-1ubuntu1)"',
        "apt-get": f"echo > {tmp_path}/installed",
        "sudo": '"$@"',
    }
    for name, script in scripts.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{script}\n")
        (tmp_path / name).chmod(0o755)
    for command in ("demo", "test"):
        result = run(SOURCE / "dev", command, env={"PATH": str(tmp_path), "CXX": ""}, check=False)
        assert result.returncode == 1 and not (tmp_path / "installed").exists()
        assert re.search(r"(?s)Meson 0.61.2 .*pipx install meson.*GCC 11.2.0 .*g\+\+-16", result.stderr)


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    if not os.environ.get("PERFDATA_PORTABLE_BUILD"):
        pytest.skip("tools/other_builds.sh makes the build that PERFDATA_PORTABLE_BUILD names")
    folder = tmp_path_factory.mktemp("release")
    packed = run(SOURCE / "packaging" / "tarball.sh", BUILD, folder, os.environ["PERFDATA_PORTABLE_BUILD"])
    with tarfile.open(packed.stdout.strip()) as tarball:
        tarball.extractall(folder)
    return next(path for path in folder.iterdir() if path.is_dir())


@pytest.mark.slow
def test_the_tarball_asks_for_nothing_newer_than_glibc_2_17_and_gcc_8s_runtime(release):
    assert "no dynamic section" in run("readelf", "--dynamic", release / "bin" / "pdstat").stdout
    libraries = [*release.glob("lib/**/*.so"), *release.glob("lib/**/*.node")]
    assert len(libraries) >= 5
    for library in libraries:
        listing = run("readelf", "--dynamic", "--version-info", library).stdout
        assert "PATH)" not in listing
        for family, newest in (("GLIBC", [2, 17]), ("GLIBCXX", [3, 4, 25]), ("CXXABI", [1, 3, 11])):
            for version in re.findall(rf"Name: {family}_([\d.]+)", listing):
                assert [int(part) for part in version.split(".")] <= newest, library


HOST = r"""
#include <perfdata/perfdata.h>
#include <stdio.h>
void GC_init(void);
void GC_gcollect(void);
int main(void) {
    perfdata_region* region;
    perfdata_counter* counter;
    GC_init();
    GC_gcollect();
    if (perfdata_region_open(NULL, &region) || perfdata_counter_create(region, "app.n", 4, &counter) ||
        perfdata_counter_create(region, "app.n", 4, &(perfdata_counter*){0}) != PERFDATA_DUPLICATE_NAME) {
        return 1;
    }
    perfdata_counter_add(counter, 7);
    return getchar() != EOF;
}
"""


@pytest.mark.slow
def test_the_library_and_the_preload_work_on_glibc_2_17(release, spawn, tmp_path):
    system = next(old_library("glibc-2.17").glob("*/sysroot")) / "lib64"
    compiler = old_library("portable-gcc")
    folders = [system, release / "lib", old_library("libstdcxx-8") / "lib", old_library("libgc-8.0") / "lib",
               compiler / "lib"]
    search = ":".join(map(str, folders))
    run(next(compiler.glob("bin/*-conda-linux-gnu-gcc")), "-xc", "-", "-o", tmp_path / "host",
        f"-I{release}/include", f"-L{folders[1]}", f"-L{folders[3]}", f"-Wl,-rpath-link,{search}",
        "-lperfdata", "-lgc", input=HOST)
    host = spawn(release / "bin" / "pdstat", "run", system / "ld-2.17.so", "--inhibit-rpath", "",
                 "--library-path", search, tmp_path / "host")
    wait_until(lambda: published(host.pid, "app.n") == 7 and published(host.pid) == 2)
    host.stdin.close()
    assert host.wait() == 0
