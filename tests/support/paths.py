"""Where the sources and the programs under test are."""
import os
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PERFDATA_BUILD", SOURCE / "build")).resolve()
PDSTAT = BUILD / "jstat_like" / "pdstat"
WORKLOADS = SOURCE / "tests" / "workloads"
BUILT_WORKLOADS = BUILD / "tests" / "workloads"
# A folder of regions saved by other JVMs, if there is one.
SAMPLES = Path(os.environ["PERFDATA_SAMPLES"]).resolve() if os.environ.get("PERFDATA_SAMPLES") else None
