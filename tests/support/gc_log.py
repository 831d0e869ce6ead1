"""A JVM's own log of its pauses and safepoints, on every version. Moments are in seconds of its uptime."""
import re
from dataclasses import dataclass

UNITS = {"B": 1, "K": 2**10, "M": 2**20, "G": 2**30}


@dataclass
class Pause:
    kind: str  # young, full, or cycle for a pause of a concurrent cycle
    end: float
    seconds: float
    cause: str | None = None
    heap_after: int | None = None
    old_growth: int = 0


@dataclass
class Safepoint:
    end: float
    seconds: float
    reaching: float
    name: str | None = None


def flags(version, path, in_detail=True):
    """The details, which tell ZGC's pauses and the old generation's growth, are written inside each pause."""
    if version == 8:
        return [f"-Xloggc:{path}", "-XX:+PrintGCApplicationStoppedTime", *["-XX:+PrintHeapAtGC"] * in_detail]
    return [f"-Xlog:gc,safepoint{',gc+phases,gc+heap' * in_detail}:file={path}:uptimenanos,tags:filecount=0"]


def heap_after(text):
    size = re.search(r"->(\d+)([BKMG])\(", text)
    return size and int(size[1]) * UNITS[size[2]]


def cause_in(text):
    """The last words in brackets that are no kind of pause."""
    kinds = ("Normal", "Mixed", "Concurrent Start", "Prepare Mixed", "young", "mixed", "initial-mark",
             "Major")
    words = re.findall(r" \(([A-Za-z][\w .]*(?:\(\))?)\)", text)
    return next((word for word in reversed(words) if word not in kinds and "Evacuation Failure" not in word),
                None)


def old_used_on_8(heap):
    """From one of the descriptions of the heap that stand around each pause."""
    if g1 := re.search(r"garbage-first heap.* used (\d+)K.*\n.* young \((\d+)K\)", heap):
        return (int(g1[1]) - int(g1[2])) * 1024
    return int(re.search(r"(?:tenured generation|ParOldGen|mark-sweep generation).* used (\d+)K",
                         heap)[1]) * 1024


def pauses_on_8(log):
    pauses = []
    for line in re.finditer(r"^([\d.]+): \[(Full GC|GC)(?! concurrent)(.*?), ([\d.]+) secs\]", log,
                            re.M | re.S):
        words = line[3]
        in_cycle = re.match(r" (remark|cleanup|\(CMS (Initial|Final))", words)
        kind = "full" if line[2] == "Full GC" else "cycle" if in_cycle else "young"
        pauses.append(Pause(kind, float(line[1]) + float(line[4]), float(line[4]),
                            None if in_cycle else cause_in(words), heap_after(words)))
        if kind == "young" and "{Heap before" in log:
            before = log[log.rfind("{Heap before", 0, line.start()):line.start()]
            pauses[-1].old_growth = old_used_on_8(log[line.end():line.end() + 2000]) - old_used_on_8(before)
    return pauses


def unified_pauses(log):
    region = re.search(r"[Rr]egion [Ss]ize: (\d+)M", log)
    pauses, growth, inner = [], 0, None
    for nanos, number, text in re.findall(r"^\[(\d+)ns\]\[.*?\] GC\((\d+)\) (.*)$", log, re.M):
        if old := re.match(r"(?:Tenured|ParOldGen|CMS): (\d+)K(?:\(\d+K\))?->(\d+)K", text):
            growth = (int(old[2]) - int(old[1])) * 1024
        elif old := re.match(r"Old regions: (\d+)->(\d+)", text):
            growth = (int(old[2]) - int(old[1])) * int(region[1] if region else 1) * 2**20
        elif (pause := re.match(r"(?:\w: )?Pause (\w+).* ([\d.]+)ms$", text)):
            kind = {"Young": "young", "Full": "full"}.get(pause[1], "cycle")
            pauses.append(Pause(kind, int(nanos) / 1e9, float(pause[2]) / 1000,
                                None if kind == "cycle" else cause_in(text), heap_after(text), growth))
            # JDK 11 logs a full collection inside the young one that set it off.
            if inner and inner > int(number) and kind == "young":
                young, full = pauses.pop(), pauses.pop()
                pauses += [Pause("young", full.end - full.seconds, young.seconds - full.seconds, young.cause),
                           full]
            inner = int(number) if kind == "full" else None
    return pauses


def pauses(version, path):
    """The collector's pauses, oldest first."""
    return (pauses_on_8 if version == 8 else unified_pauses)(path.read_text())


def safepoints(version, path):
    log = path.read_text()
    if version <= 11:
        stops = re.findall(r"(?:([\d.]+): |\[(\d+)ns\]\[.*?\] )Total time for which application threads were "
                           r"stopped: ([\d.]+) seconds, Stopping threads took: ([\d.]+)", log)
        return [Safepoint(float(seconds) if seconds else int(nanos) / 1e9, float(total), float(reaching))
                for seconds, nanos, total, reaching in stops]
    stops = re.findall(r'\[(\d+)ns\].* Safepoint "(\w+)".*Reaching safepoint: (\d+) ns.*Total: (\d+) ns', log)
    return [Safepoint(int(end) / 1e9, int(total) / 1e9, int(reaching) / 1e9, name)
            for end, name, reaching, total in stops]
