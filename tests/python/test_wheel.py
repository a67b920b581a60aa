"""The wheel by itself, in a new environment with no Rust and no other package."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from common import PATIENCE

CHEATS = {
    "importer": "import gobeta\n",
    "runner": "import os\nos.execvp('gobeta', ['gobeta'])\n",
}


@pytest.fixture(scope="module")
def wheel() -> Path:
    if "GOBETA_WHEELS" not in os.environ:
        pytest.skip("set GOBETA_WHEELS to the folder that holds the wheel")
    (wheel,) = Path(os.environ["GOBETA_WHEELS"]).glob("*.whl")
    return wheel


@pytest.fixture(scope="module")
def scripts(wheel: Path, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Return the folder of programs of a new environment that has the wheel."""
    home = tmp_path_factory.mktemp("env")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    pip = [sys.executable, "-m", "pip", "--python", str(home / "bin" / "python")]
    subprocess.run([*pip, "install", "--quiet", "--no-index", wheel], check=True)
    return home / "bin"


def run(scripts: Path, *command: str) -> str:
    ran = subprocess.run(
        command,
        env={"PATH": f"{scripts}{os.pathsep}{os.defpath}"},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def test_it_is_for_every_python_and_holds_the_real_program(
    wheel: Path, scripts: Path
) -> None:
    assert "-cp310-abi3-" in wheel.name
    assert not (scripts / "gobeta").read_bytes().startswith(b"#!")
    version = run(scripts, "python3", "-c", "import gobeta; print(gobeta.__version__)")
    assert run(scripts, "gobeta", "--version") == f"gobeta {version}"


@pytest.mark.parametrize(
    ("call", "package"),
    [("Batch(1)", "numpy"), ("label([])", "numpy"), ("env()", "pettingzoo")],
)
def test_a_missing_extra_is_named(scripts: Path, call: str, package: str) -> None:
    code = (
        f"import gobeta\ntry: gobeta.{call}\nexcept ImportError as error: print(error)"
    )
    assert f"pip install {package}" in run(scripts, "python3", "-c", code)


def test_a_starter_plays_a_match(scripts: Path) -> None:
    run(scripts, "gobeta", "starter", "python", "bot")
    engines = ["--engine", "gobeta", "--engine", "python3 bot/bot.py"]
    flags = ["--games", "2", "--depth", "2", "--out", "games", "--json"]
    results = json.loads(run(scripts, "gobeta", "match", *engines, *flags))
    assert results["terminations"] == {"normal": 2}


@pytest.mark.skipif(
    "GOBETA_SANDBOX" not in os.environ and shutil.which("bwrap") is None,
    reason="install bubblewrap",
)
def test_no_entry_of_a_contest_can_reach_it(scripts: Path) -> None:
    for name in ("ada", "bo"):
        run(scripts, "gobeta", "starter", "python", f"cup/entries/{name}")
    for name, code in CHEATS.items():
        Path("cup/entries", name).mkdir()
        Path("cup/entries", name, "bot.py").write_text(code)
    flags = ["--games", "2", "--depth", "2", "--json"]
    results = json.loads(run(scripts, "gobeta", "contest", "cup", *flags))
    played = {row["name"] for row in results["standings"] if row["games"] > 0}
    assert played == {"ada", "bo"}
    feedback = Path("cup/feedback/importer.txt").read_text()
    assert "an entry must choose its own moves" in feedback
    assert "PermissionError" in Path("cup/feedback/runner.txt").read_text()
