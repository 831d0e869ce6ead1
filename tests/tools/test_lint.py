"""The project's own linters find what they are there to find."""
import json
import shutil
import sys

import pytest

from support.paths import SOURCE
from support.processes import run


def check_layers(root, folder, line):
    file = root / "jstat_like" / folder / "below" / "file.cpp"
    file.parent.mkdir(parents=True)
    file.write_text(f"#include <vector>\n{line}\n")
    return run(sys.executable, SOURCE / "tools" / "layers.py", root, check=False)


@pytest.mark.parametrize("folder, line", [
    ("views", '#include "jstat_like/runtimes/hotspot/heap.hpp"'),
    ("views", '#  include "../runtimes/runtime.hpp"'),
    ("views", '#include "perfdata/proc/process.hpp"'),
    ("views", '#include "perfdata/finder/target.hpp"'),
    ("views", "#include <perfdata/snapshot.hpp>"),
    ("views", "#include <perfdata/perfdata.hpp>"),
    ("views", 'read("/proc/self/stat");'),
    ("analysis", "const auto now = std::chrono::steady_clock::now();"),
    ("analysis", "const auto now = std::time(nullptr);"),
    ("analysis", "#include <fstream>"),
    ("analysis", '#include "jstat_like/sources/host.hpp"'),
    ("analysis", '#include "jstat_like/views/table.hpp"'),
    ("sample", "::clock_gettime(CLOCK_MONOTONIC, &now);"),
    ("sample", "::open(path, O_RDONLY);"),
    ("sample", '#include "perfdata/os/file.hpp"'),
    ("sample", '#include "jstat_like/runtimes/runtime.hpp"'),
    ("runtimes", '#include "jstat_like/analysis/ratios.hpp"'),
    ("runtimes", '#include "jstat_like/views/table.hpp"'),
])
def test_a_breach_of_the_layers_is_named(tmp_path, folder, line):
    result = check_layers(tmp_path, folder, line)
    assert result.returncode == 1
    assert result.stdout.startswith(f"jstat_like/{folder}/below/file.cpp:2: {folder} may not ")


@pytest.mark.parametrize("folder, line", [
    ("views", '#include "jstat_like/sources/process_source.hpp"'),
    ("analysis", '#include "jstat_like/sample/sample.hpp"'),
    ("analysis", "const std::chrono::nanoseconds elapsed = now.time() - pause_time(before);"),
    ("runtimes", '#include "perfdata/proc/process.hpp"'),
])
def test_what_a_layer_may_do_passes(tmp_path, folder, line):
    assert check_layers(tmp_path, folder, line).returncode == 0


@pytest.mark.skipif(not shutil.which("clang-tidy-22"), reason="needs clang-tidy-22")
def test_joined_files_get_the_findings_that_each_gets_alone(tmp_path):
    """The last two findings are of kinds that clang-tidy leaves out for an included file."""
    sources = {
        "first.cpp": "#include <cstddef>\nnamespace {\nvoid Misnamed() {}\n}  // namespace",
        "second.cpp": "#include <cstddef>\nusing std::to_integer;\nint main() {\n"
                      "    const int* nothing = nullptr;\n    return *nothing;\n}\n",
    }
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "compile_commands.json").write_text(json.dumps([
        {"directory": str(tmp_path), "file": name, "output": f"target/{name}.o",
         "command": f"c++ -MD -c {name}"}
        for name in sources]))

    def findings(*options):
        result = run(sys.executable, SOURCE / "tools" / "tidy.py", *options, ".", *sources, check=False,
                     cwd=tmp_path)
        assert result.returncode == 1
        lines = result.stdout.splitlines()
        return sorted(line.removeprefix(f"{tmp_path}/") for line in lines if ": error: " in line)

    joined = findings()
    assert joined == findings("--thorough")
    expected = [("first.cpp:3:", "identifier-naming"), ("second.cpp:2:", "unused-using"),
                ("second.cpp:5:", "NullDereference")]
    for finding, (place, check) in zip(joined, expected, strict=True):
        assert finding.startswith(place) and check in finding
