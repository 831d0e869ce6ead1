"""Each way of linking perfdata, from outside the checkout, with the programs of the integration guide."""
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from support import jdks
from support.hosts import published, skip_if_sanitized
from support.nodes import find_node
from support.paths import BUILD, SOURCE
from support.processes import run, wait_until

GUIDE = (SOURCE / "docs" / "integration.md").read_text()
STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


def listings(language):
    return re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    """The tarball, unpacked where no prefix foresaw."""
    skip_if_sanitized("nothing is shipped")
    folder = tmp_path_factory.mktemp("unpacked")
    with tarfile.open(run(SOURCE / "packaging" / "tarball.sh", BUILD, folder).stdout.strip()) as tarball:
        tarball.extractall(folder)
    return next(path for path in folder.iterdir() if path.is_dir())


@pytest.fixture
def project(tmp_path):
    (tmp_path / "main.c").write_text(listings("c")[0])
    (tmp_path / "main.cpp").write_text(listings("cpp")[0])
    return tmp_path


def test_the_tarball_publishes_node(installation, spawn):
    node = spawn(installation / "bin" / "pdstat", "run", find_node(26), "-e", "process.stdin.resume()")
    wait_until(lambda: published(node.pid, "sun.gc.name") == "V8")


def library_directory(installation):
    return next(installation.rglob("libperfdata.a")).parent


def pkg_config(installation, *options):
    search = {"PKG_CONFIG_PATH": str(library_directory(installation) / "pkgconfig")}
    return run("pkg-config", "--cflags", "--libs", *options, "perfdata", env=search).stdout.split()


def assert_jstat_shows(spawn, program, **options):
    process = spawn(program, **options)
    process.send("")
    wait_until(lambda: published(process.pid) == 2)
    header, row = run(jdks.jdk().tool("jstat"), "-gcutil", process.pid).stdout.splitlines()
    columns = dict(zip(header.split(), row.split()))
    assert (columns["O"], columns["FGC"]) == ("25.00", "2")
    process.stdin.close()
    assert process.wait() == 0


@pytest.mark.parametrize("compile_, linking", [
    (["cc", "-std=c99", "main.c"], []),
    (["cc", "-std=c99", "-static", "main.c"], ["--static"]),
    (["c++", "-std=c++20", "main.cpp"], []),
], ids=["C", "C, static", "C++"])
def test_pkg_config(installation, project, spawn, compile_, linking):
    run(*compile_, *STRICT, *pkg_config(installation, *linking), cwd=project)
    search = {"LD_LIBRARY_PATH": str(library_directory(installation))}
    assert_jstat_shows(spawn, project / "a.out", env=search)


def test_the_guides_fragments_compile(installation, project):
    body = "".join(listings("cpp")[1:])
    (project / "fragments.cpp").write_text(
        "#include <perfdata/perfdata.hpp>\n#include <ctime>\n#include <iostream>\n"
        f"void use(perfdata::Region& region, int pid) {{\n{body}}}\nint main() {{}}\n")
    run("c++", "-std=c++20", "fragments.cpp", *pkg_config(installation), cwd=project)
    assert "Reader::attach" in body and (project / "a.out").exists()


def test_the_headers_include_no_third_party_library(installation):
    for header in (installation / "include").rglob("*.h*"):
        for name in re.findall(r'#include [<"](.*)[>"]', header.read_text()):
            assert name.startswith(("perfdata/", "sys/")) or "/" not in name, header


def test_cmake(installation, project, spawn):
    (project / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.16...4.4)
        project(consumer C CXX)
        find_package(perfdata 0.1 REQUIRED)
        add_executable(shared main.cpp)
        target_link_libraries(shared perfdata::perfdata)
        add_executable(static main.c)
        target_link_libraries(static perfdata::static)
    """)
    run("cmake", "-GNinja", "-S", project, "-B", project / "build", f"-DCMAKE_PREFIX_PATH={installation}")
    run("cmake", "--build", project / "build")
    assert_jstat_shows(spawn, project / "build" / "shared")
    assert_jstat_shows(spawn, project / "build" / "static")


@pytest.mark.slow
@pytest.mark.parametrize("options", [["--buildtype=plain", "--unity=on", "--unity-size=1000"], []],
                         ids=["unity", "defaults"])
def test_meson_subproject_from_git_builds_only_the_libraries(project, spawn, options):
    skip_if_sanitized("nothing is shipped")
    upstream = project / "upstream"
    shutil.copytree(SOURCE, upstream, ignore=shutil.ignore_patterns(".*", "build*", "docs"))
    git = ["git", "-C", upstream, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *command)
    (project / "subprojects").mkdir()
    wrap = listings("ini")[0].replace("URL_OF_THIS_REPOSITORY", upstream.as_uri())
    (project / "subprojects" / "perfdata.wrap").write_text(wrap)
    (project / "meson.build").write_text(
        "project('consumer', 'c')\nexecutable('consumer', 'main.c', dependencies: dependency('perfdata'))\n")
    run("meson", "setup", "--force-fallback-for=perfdata", *options, "build", cwd=project)
    run("ninja", "-C", "build", cwd=project, timeout=1200)
    built = {path.name for path in (project / "build" / "subprojects" / "perfdata").iterdir()}
    assert "libperfdata.a" in built and not {"jstat_like", "examples"} & built
    assert_jstat_shows(spawn, project / "build" / "consumer")


def test_an_installed_pdstat_is_static_and_finds_its_preload_through_a_link(installation, spawn, tmp_path):
    pdstat = tmp_path / "pdstat"
    pdstat.symlink_to(installation / "bin" / "pdstat")
    assert "INTERP" not in run("readelf", "--program-headers", pdstat).stdout
    guile = spawn(pdstat, "run", "--", "guile-3.0", "--no-auto-compile", SOURCE / "examples" / "churn.scm",
                  stdout=subprocess.DEVNULL)
    wait_until(lambda: (published(guile.pid) or 0) > 10)
    assert str(installation) in Path(f"/proc/{guile.pid}/maps").read_text()
