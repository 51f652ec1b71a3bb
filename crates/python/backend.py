"""Builds the wheel with maturin, and puts the `shadewright` command in it as the binary that it is.

An entry point in Python would take longer to start than the command takes to compile ten shaders.
`pip wheel -C profile=dev` builds both parts without optimisation.
"""

import json
import shutil
import subprocess
from pathlib import Path

import maturin

HERE = Path(__file__).resolve().parent
DATA = HERE / "data"
LICENCES = ["LICENSE-MIT", "LICENSE-APACHE"]

get_requires_for_build_wheel = maturin.get_requires_for_build_wheel


def build_command(profile: str) -> str:
    """Builds the command, and gives its path."""
    cargo = ["cargo", "build", "--locked", "--package", "shadewright-cli", "--profile", profile]
    messages = subprocess.check_output([*cargo, "--message-format", "json-render-diagnostics"]).splitlines()
    return str(next(filter(None, (json.loads(message).get("executable") for message in messages))))


def build_wheel(
    wheel_directory: str, config_settings: dict[str, str] | None = None, metadata_directory: str | None = None
) -> str:
    settings = config_settings or {}
    profile = settings.get("profile", "release")
    arguments = f"--locked --profile {profile} {settings.get('build-args', '')}"
    (DATA / "scripts").mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(build_command(profile), DATA / "scripts")
        for licence in LICENCES:
            shutil.copy(HERE.parent.parent / licence, HERE)
        return str(maturin.build_wheel(wheel_directory, {"build-args": arguments}, metadata_directory))
    finally:
        shutil.rmtree(DATA)
        for licence in LICENCES:
            (HERE / licence).unlink(missing_ok=True)
