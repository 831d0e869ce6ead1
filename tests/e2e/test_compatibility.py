"""Programs built against release 0.1.0 run on this library. tests/data has its headers and symbols."""
from support.hosts import workload
from support.paths import BUILD, SOURCE
from support.processes import run

EXPECTED = """\
duplicate 1
hooks 2 1 1 1
region 1 1 65536 1
app.counter=33
app.variable=5
app.text=0words
app.constant=7
app.sampled=9
sun.gc.generation.1.space.0.name=0old
sun.gc.generation.1.space.0.capacity=200
sun.gc.generation.1.space.0.used=100
sun.gc.generation.1.space.0.minCapacity=1
sun.gc.generation.1.space.0.maxCapacity=300
c 3 4 1 0
"""


def test_a_program_built_against_the_old_headers_gets_the_same_answers():
    assert sorted(run(workload("built_for_0_1_0")).stdout.splitlines()) == sorted(EXPECTED.splitlines())


def test_every_old_symbol_is_still_exported_in_its_old_version():
    old = (SOURCE / "tests" / "data" / "release-0.1.0" / "symbols.txt").read_text().split()
    new = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", BUILD / "libperfdata.so.0").stdout
    assert set(old) - set(new.split()) == set()
