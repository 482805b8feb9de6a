"""Builds the wheel with maturin, and puts the real `sim` command into it.

maturin builds a module or a command, but not both. A Python script in the command's place would add the
interpreter's start to every run, and to every time that `sim scale` measures.
"""

import json
import shutil
import subprocess
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import maturin

# `tool.maturin.data` in pyproject.toml. What lies in its folder `scripts` is installed as commands.
DATA = Path("target/wheel-data")


def add_command() -> None:
    build = [
        "cargo",
        "build",
        "--release",
        "--locked",
        "--bin",
        "sim",
        "--message-format=json-render-diagnostics",
    ]
    messages = map(json.loads, subprocess.check_output(build, text=True).splitlines())
    command = next(message["executable"] for message in messages if message.get("executable"))
    shutil.copy(command, DATA / "scripts")


def hook(build: Callable[..., Any], needs_command: bool) -> Callable[..., Any]:
    @wraps(build)
    def prepared(*arguments: Any, **options: Any) -> Any:
        shutil.rmtree(DATA, ignore_errors=True)
        (DATA / "scripts").mkdir(parents=True)
        if needs_command:
            add_command()
        return build(*arguments, **options)

    return prepared


build_wheel = hook(maturin.build_wheel, needs_command=True)
build_editable = hook(maturin.build_editable, needs_command=True)
build_sdist = hook(maturin.build_sdist, needs_command=False)
prepare_metadata_for_build_wheel = hook(maturin.prepare_metadata_for_build_wheel, needs_command=False)
