"""What all functions share: reading the shader and the options, and raising what goes wrong."""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _native
from ._diagnostics import ShaderError, ShaderWarning, read_diagnostic

Shader = str | bytes | bytearray | memoryview | os.PathLike[str]
"""Source text, a SPIR-V module, or a file that holds either."""

_SPIRV_MAGIC = (b"\x03\x02\x23\x07", b"\x07\x23\x02\x03")


class Options(TypedDict, total=False):
    """How to compile. The manual says what each means."""

    name: str
    language: Literal["glsl", "wgsl", "wesl", "spvasm"]
    stage: str
    entry_point: str
    target_env: str
    defines: Mapping[str, str | int | float | bool]
    include_folders: Sequence[str | os.PathLike[str]]
    optimization: Literal["none", "performance", "size"]
    debug_info: bool
    warnings: Literal["report", "ignore", "as_errors"]
    std: str
    auto_map: bool
    overrides: Mapping[str, float]
    packages: Mapping[str, str | os.PathLike[str]]
    package_root: str | os.PathLike[str]
    disable_robustness: bool
    disable_workgroup_init: bool


def spelt(values: Mapping[Any, object]) -> list[tuple[str, str]]:
    """Names and values as text. Truth is 1 or 0, which `#if` and constants both take."""
    return [(str(name), str(int(value) if isinstance(value, bool) else value)) for name, value in values.items()]


def _source(shader: Shader) -> dict[str, str | bytes]:
    if isinstance(shader, str):
        return {"text": shader}
    if not isinstance(shader, os.PathLike):
        return {"module": memoryview(shader).tobytes()}
    with open(shader, "rb") as file:
        contents = file.read()
    is_module = contents.startswith(_SPIRV_MAGIC) or os.fspath(shader).lower().endswith(".spv")
    return {"module": contents} if is_module else {"text": _native.text_of(contents)}


def call(operation: object, shader: Shader, options: Options) -> Any:
    """The product of an operation. Its errors are raised, and its warnings issued at the caller's caller."""
    settings: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    folders = settings.pop("include_folders", None)
    if isinstance(folders, str):
        raise TypeError("include_folders: expected a list of folders")
    if isinstance(shader, os.PathLike):
        settings.setdefault("name", os.fspath(shader))
        folders = folders or []
    settings["defines"] = spelt(settings.get("defines", {}))
    settings["overrides"] = [(str(name), float(value)) for name, value in settings.get("overrides", {}).items()]
    settings["packages"] = [(name, os.fspath(folder)) for name, folder in settings.get("packages", {}).items()]
    if "package_root" in settings:
        settings["package_root"] = os.fspath(settings["package_root"])
    if folders is None and (settings["packages"] or "package_root" in settings):
        folders = []

    reply = _native.call(operation, _source(shader), settings, None if folders is None else [*map(os.fspath, folders)])
    diagnostics = [read_diagnostic(fields) for fields in reply["diagnostics"]]
    if not reply["succeeded"]:
        raise ShaderError(reply["report"], diagnostics)
    if diagnostics:
        warnings.warn(ShaderWarning(reply["report"], diagnostics), stacklevel=3)
    return reply["product"]
