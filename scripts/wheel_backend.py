"""Builds the wheel with maturin, and puts the real `sim` command into it.

maturin builds a module or a command, but not both. A Python script in the command's place would add the
interpreter's start to every run, and to every time that `sim scale` measures.

pip calls the four functions at the end, whose names are fixed by PEP 517 and PEP 660.
"""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

import maturin

# This is `tool.maturin.data` in pyproject.toml.
DATA = Path("target/wheel-data")
# pip installs the files in this folder as commands.
COMMANDS = DATA / "scripts"


def clear_data() -> None:
    """Leaves an empty data folder. maturin needs it to exist, even when it builds no wheel."""
    shutil.rmtree(DATA, ignore_errors=True)
    COMMANDS.mkdir(parents=True)


def add_command() -> None:
    """Builds the `sim` command, and copies it from wherever cargo says that it is."""
    build = ["cargo", "build", "--release", "--locked", "--bin", "sim"]
    messages = subprocess.check_output([*build, "--message-format=json-render-diagnostics"], text=True)
    for line in messages.splitlines():
        executable = json.loads(line).get("executable")
        if executable:
            shutil.copy(executable, COMMANDS)
            return
    raise RuntimeError("cargo built no sim command")


def build_wheel(*arguments: Any, **options: Any) -> Any:
    clear_data()
    add_command()
    return maturin.build_wheel(*arguments, **options)


def build_editable(*arguments: Any, **options: Any) -> Any:
    clear_data()
    add_command()
    return maturin.build_editable(*arguments, **options)


def build_sdist(*arguments: Any, **options: Any) -> Any:
    clear_data()
    return maturin.build_sdist(*arguments, **options)


def prepare_metadata_for_build_wheel(*arguments: Any, **options: Any) -> Any:
    clear_data()
    return maturin.prepare_metadata_for_build_wheel(*arguments, **options)
