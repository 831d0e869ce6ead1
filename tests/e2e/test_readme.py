"""The README's examples work when they are pasted, and the manual's links lead somewhere."""
import os
import re
import shutil

import pytest

from support import jdks
from support.hosts import skip_if_sanitized
from support.paths import BUILD, PDSTAT, SOURCE
from support.processes import run

README = (SOURCE / "README.md").read_text()
TRANSCRIPTS = re.findall(r"```console\n(.*?)```", README, re.S)


def headings(text):
    """The words of each line that has only those, some of them in capitals."""
    return [line.split() for line in text.splitlines()
            if re.fullmatch(r"[ \w%]*[A-Z]{3}[ \w%]*", line)]


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=lambda text: re.search(r"java|guile", text)[0])
def test_an_example_prints_what_the_readme_shows(transcript, tmp_path):
    skip_if_sanitized("the preload needs its runtime")
    (tmp_path / "guile").symlink_to(shutil.which("guile-3.0") or shutil.which("guile"))
    path = f"{PDSTAT.parent}:{jdks.jdk().home}/bin:{tmp_path}:{os.environ['PATH']}"
    commands = "\n".join(re.findall(r"^\$ (.*)", transcript, re.M)).replace("$PWD/build", str(BUILD))
    printed = run("bash", "-ec", f"trap 'kill $!' EXIT\n{commands}", cwd=SOURCE,
                  env={"PATH": path, "XDG_CACHE_HOME": str(tmp_path)}).stdout
    shown = headings(transcript)[0]
    assert shown[:8] in [words[:8] for words in headings(printed)]


def test_the_readmes_program_compiles():
    includes, statements = re.search(r"```cpp\n(.*?)\n\n(.*?)```", README, re.S).groups()
    run("c++", "-std=c++20", "-fsyntax-only", "-Iperfdata/include", "-Icollectors/include", "-xc++", "-",
        input=f"{includes}\nint main() {{\n{statements}}}\n", cwd=SOURCE)


def test_the_readme_leads_to_every_page_of_the_manual():
    pages = {f"docs/{page.name}" for page in SOURCE.glob("docs/*.md")}
    assert pages == set(re.findall(r"\((docs/[\w-]+\.md)", README))


def test_every_link_in_the_manual_leads_to_a_file_and_a_heading():
    broken = []
    for page in [*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            file = page.parent / target if target else page
            titles = re.findall(r"^#+ (.*)", file.read_text(), re.M) if anchor and file.is_file() else []
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            if not file.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert not broken
