"""Runs each fuzzer of a build with -Dfuzzers=true, for PERFDATA_FUZZ_SECONDS or half a minute."""
import os
import shutil
from pathlib import Path

import pytest

from support.paths import BUILD
from support.processes import run

pytestmark = pytest.mark.sanitized

FOLDER = Path(__file__).parent
PROGRAMS = BUILD / "tests" / "fuzz"
NAMES = sorted(file.stem.removesuffix("_fuzzer") for file in FOLDER.glob("*_fuzzer.cpp"))
SECONDS = int(os.environ.get("PERFDATA_FUZZ_SECONDS", 30))


@pytest.mark.parametrize("name", NAMES)
def test_no_input_breaks_the_parser(tmp_path, name):
    """First inputs come from seeds.cpp and from seeds/NAME. An input that fails is kept in the build."""
    corpus = tmp_path / name
    corpus.mkdir()
    run(PROGRAMS / "fuzz_seeds", tmp_path)
    if (FOLDER / "seeds" / name).exists():
        shutil.copytree(FOLDER / "seeds" / name, corpus, dirs_exist_ok=True)
    assert any(corpus.iterdir()), f"{name} has no first input"
    result = run(PROGRAMS / f"{name}_fuzzer", f"-max_total_time={SECONDS}", "-timeout=20",
                 f"-artifact_prefix={PROGRAMS}/{name}-", corpus, check=False, timeout=SECONDS + 120,
                 errors="replace")
    assert result.returncode == 0, result.stderr[-6000:]
