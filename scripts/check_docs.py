"""Runs the examples in the README and the docs, so that they stay true.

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


def check(page: Path, sim: Path) -> None:
    text = page.read_text()
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        if not (page.parent / target).exists():
            sys.exit(f"{page.name}: the link to {target} is broken")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "fixtures").symlink_to(ROOT / "fixtures")
        environment = os.environ | {"PATH": f"{sim.parent}:{os.environ['PATH']}"}
        for language, script in re.findall(r"(?ms)^```(sh|bash)\n(.*?)^```", text):
            command = ["bash", "-eo", "pipefail", "-c" if language == "sh" else "-nc", script]
            ran = subprocess.run(
                command, cwd=folder, env=environment, input="", capture_output=True, text=True, check=False
            )
            if ran.returncode != 0:
                sys.exit(f"{page.name}: this example failed:\n{script}{ran.stdout}{ran.stderr}")


def main() -> None:
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    for page in pages:
        check(page, Path(sys.argv[1]).resolve())
    print(f"the examples of {len(pages)} pages work")


main()
