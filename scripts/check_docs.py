"""Runs the examples in the README and the docs, so that they stay true.

Usage: check_docs.py SIM

A page's `sh` blocks run in order, in a new folder that has `fixtures/`, with the given sim on the path.
Its `bash` blocks build, install or need a cluster, and only have their syntax checked.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# This finds the file in a link such as `[text](file#anchor)`. A web address has a colon, and is left out.
LINKED_FILE = re.compile(r"\]\(([^)#:]+)[)#]")
# This finds the language and the text of a fenced block.
SHELL_BLOCK = re.compile(r"^```(sh|bash)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def check_links(page: Path) -> None:
    for target in LINKED_FILE.findall(page.read_text()):
        if not (page.parent / target).exists():
            sys.exit(f"{page.name}: the link to {target} is broken")


def check_examples(page: Path, sim: Path) -> None:
    environment = os.environ | {"PATH": f"{sim.parent}:{os.environ['PATH']}"}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fixtures").symlink_to(ROOT / "fixtures")
        for language, script in SHELL_BLOCK.findall(page.read_text()):
            command = ["bash", "-e", "-o", "pipefail"]
            if language == "bash":
                # With -n, bash reads the script but runs nothing.
                command.append("-n")
            command += ["-c", script]
            ran = subprocess.run(
                command, cwd=folder, env=environment, input="", capture_output=True, text=True, check=False
            )
            if ran.returncode != 0:
                sys.exit(f"{page.name}: this example failed:\n{script}{ran.stdout}{ran.stderr}")


def main() -> None:
    sim = Path(sys.argv[1]).resolve()
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for page in pages:
        check_links(page)
        check_examples(page, sim)
    print(f"the examples of {len(pages)} pages work")


if __name__ == "__main__":
    main()
