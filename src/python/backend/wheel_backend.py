"""Builds the wheel. maturin makes the module, and this adds the `gobeta` program.

maturin builds either a module or a program, but packs any file that it finds in the
data folder. With the config setting `program=PATH`, that program is packed as it is.
"""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin

PROJECT = Path(__file__).resolve().parents[1]
CRATE = PROJECT.parents[1]
DATA = PROJECT / "wheel-data"


class UnsupportedOperation(Exception):  # noqa: N818 (PEP 517 gives the name)
    """Tells the frontend to build the wheel straight from the source tree."""


def build_sdist(
    sdist_directory: str, config_settings: Mapping[str, Any] | None = None
) -> str:
    raise UnsupportedOperation("gobeta has no sdist; build a wheel from the repository")


def build_wheel(
    wheel_directory: str,
    config_settings: Mapping[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    if shutil.which("cargo") is None:
        raise SystemExit(
            "error: building gobeta needs Rust, and cargo is not on the PATH. Install "
            "Rust from https://rustup.rs, or install a wheel that was built elsewhere."
        )
    program = (config_settings or {}).get("program")
    scripts = DATA / "scripts"
    shutil.rmtree(DATA, ignore_errors=True)
    try:
        scripts.mkdir(parents=True)
        if program is None:
            build_program(scripts)
        else:
            shutil.copy(program, scripts)
        os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"
        return maturin.build_wheel(wheel_directory, config_settings)
    finally:
        shutil.rmtree(DATA, ignore_errors=True)


def build_program(folder: Path) -> None:
    """Put the program that `cargo install` gives, with no Python in it, in `folder`."""
    with tempfile.TemporaryDirectory() as root:
        command = ["cargo", "install", "--locked", "--path", str(CRATE), "--root", root]
        subprocess.run(command, check=True)
        shutil.copytree(Path(root, "bin"), folder, dirs_exist_ok=True)
