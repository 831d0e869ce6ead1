"""The versions of .NET in PERFDATA_DOTNETS (roots, separated by colons), and their workload."""
import fcntl
import functools
import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.paths import BUILD, WORKLOADS
from support.processes import child_of, run

VERSIONS = (6, 8, 9, 10)
USUAL_VERSIONS = (6, 10)
SOURCES = WORKLOADS / "dotnet"
ENVIRONMENT = {"DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
SERVER = {"DOTNET_gcServer": "1", "DOTNET_GCDynamicAdaptationMode": "0"}
NOT_CONCURRENT = {"DOTNET_gcConcurrent": "0"}

# A bundle holds only these parts of the framework, which are all that the workload needs.
BUNDLED = ("System.Private.CoreLib.", "System.Runtime.", "System.Console.", "System.Threading.",
           "System.Memory.", "System.Collections.", "System.Text.Encoding.", "Microsoft.Win32.Primitives.")


@dataclass(frozen=True)
class Dotnet:
    version: int
    root: Path

    def only(self, pattern):
        (path,) = self.root.glob(pattern)
        return path

    @property
    def framework(self):
        return self.only("shared/Microsoft.NETCore.App/*")

    def command(self, packaging="framework"):
        """Runs Service.cs: through `dotnet`, or as a `self-contained` or `single-file` program."""
        if packaging == "framework":
            return [self.root / "dotnet", compiled("Service") / "Service.dll"]
        name = f"{packaging}-{self.framework.name}"
        return [made_once(name, lambda folder: self._publish(packaging, folder)) / "Service"]

    def _publish(self, packaging, folder):
        is_bundle = packaging == "single-file"
        files = folder / "files" if is_bundle else folder
        files.mkdir(exist_ok=True)
        parts = [file for file in self.framework.glob("*.dll")
                 if not is_bundle or file.name.startswith(BUNDLED)]
        if not is_bundle:
            parts += [*self.framework.glob("*.so"), self.only("host/fxr/*/*.so")]
        for file in [*parts, compiled("Service") / "Service.dll"]:
            shutil.copy(file, files)
        included = [{"name": "Microsoft.NETCore.App", "version": self.framework.name}]
        write_configuration(files / "Service", {"includedFrameworks": included})
        host = self.only(f"packs/*.Host.*/*/runtimes/*/native/{'singlefilehost' if is_bundle else 'apphost'}")
        run(dotnet(6).root / "dotnet", compiled("Pack") / "Pack.dll", host, files, *[folder][:is_bundle],
            env=ENVIRONMENT)
        if is_bundle:
            shutil.rmtree(files)


@functools.cache
def installed():
    roots = [Path(root) for root in os.environ.get("PERFDATA_DOTNETS", "").split(":") if root]
    found = [Dotnet(int(Dotnet(0, root).framework.name.split(".")[0]), root) for root in roots]
    return {one.version: one for one in found}


def dotnet(version=None):
    """That version, or the newest. Skips the test if there is none."""
    version = version or max(installed(), default=6)
    if version not in installed():
        pytest.skip(f".NET {version} is not in PERFDATA_DOTNETS, which tools/dotnets.sh prints")
    return installed()[version]


def made_once(name, make):
    """A folder that `make` has filled, once for all runs and workers."""
    inputs = [*sorted(SOURCES.iterdir()), Path(__file__)]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in inputs))
    folder = BUILD / "dotnet" / digest.hexdigest()[:12] / name
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder.parent / f"{name}.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "made").exists():
            make(folder)
            (folder / "made").touch()
    return folder


def write_configuration(program, options):
    Path(f"{program}.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": options}))


def compiled(name):
    """Compiles a program with the compiler of .NET 6 alone, so that every version runs it."""
    def make(folder):
        sdk = dotnet(6)
        host_model = shutil.copy(sdk.only("sdk/*/Microsoft.NET.HostModel.dll"), folder)
        references = [host_model, *sdk.root.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")]
        run(sdk.root / "dotnet", sdk.only("sdk/*/Roslyn/bincore/csc.dll"), "-nologo", "-optimize",
            "-warnaserror", f"-out:{folder / name}.dll", *(f"-r:{path}" for path in references),
            SOURCES / f"{name}.cs", env=ENVIRONMENT)
        framework = {"name": "Microsoft.NETCore.App", "version": "6.0.0"}
        write_configuration(folder / name, {"rollForward": "LatestMajor", "framework": framework})
    return made_once(name, make)


class Service:
    """A running Service.cs."""

    def __init__(self, spawn, version=None, env=None, packaging="framework", prefix=()):
        self.process = spawn(*prefix, *dotnet(version).command(packaging), env={**ENVIRONMENT, **(env or {})})
        inner_pid = self.ask("report")["pid"]
        self.pid = inner_pid if inner_pid == self.process.pid else child_of(self.process)

    def ask(self, *commands):
        """The service's own figures after the last command."""
        return [json.loads(self.process.ask(command)) for command in commands][-1]
