"""The functions that make one form of a shader from another."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from ._call import Options, Shader, call

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Translation:
    """A shader in another language, and what its host must know. All but `text` is as `translate --json` writes it."""

    text: str
    entry_point: str
    renames: list[dict[str, str]]
    bindings: list[dict[str, Any]]


def compile(shader: Shader, /, **options: Unpack[Options]) -> bytes:
    """The shader's SPIR-V module."""
    module: bytes = call("compile", shader, options)
    return module


def translate(
    shader: Shader,
    /,
    to: Literal["glsl", "essl", "vulkan-glsl", "hlsl", "msl", "wgsl"],
    *,
    language_version: str | int | None = None,
    bindings: Mapping[tuple[int, int], tuple[int, int]] | None = None,
    flip_y: bool = False,
    fix_clip_space: bool = False,
    push_constants_as_block: bool = False,
    **options: Unpack[Options],
) -> Translation:
    """The shader in another language. `bindings` moves resources from one (set, binding) to another."""
    settings = {
        "to": to,
        "language_version": None if language_version is None else str(language_version),
        "bindings": list((bindings or {}).items()),
        "flip_y": flip_y,
        "fix_clip_space": fix_clip_space,
        "push_constants_as_block": push_constants_as_block,
    }
    product = call({"translate": settings}, shader, options)
    facts = product["facts"]
    return Translation(product["text"], facts["entry_point"], facts["renames"], facts["bindings"])


def reflect(shader: Shader, /, **options: Unpack[Options]) -> dict[str, Any]:
    """The shader's entry points, resources and layouts, as `reflect --format json` writes them."""
    facts: dict[str, Any] = json.loads(call("reflect", shader, options))
    return facts


def validate(shader: Shader, /, *, scalar_block_layout: bool = False, **options: Unpack[Options]) -> None:
    """Raises `ShaderError` unless the shader is valid. A module is held to Vulkan's rules only with a `target_env`."""
    call({"validate": {"scalar_block_layout": scalar_block_layout}}, shader, options)


def optimize(
    shader: Shader,
    /,
    *,
    size: bool = False,
    passes: Sequence[str] = (),
    preserve_bindings: bool = False,
    preserve_interface: bool = False,
    strip_debug: bool = False,
    **options: Unpack[Options],
) -> bytes:
    """A faster module, or with `size` a smaller one. Any `passes` run in order, in place of the usual ones."""
    settings = {
        "size": size,
        "passes": passes,
        "preserve_bindings": preserve_bindings,
        "preserve_interface": preserve_interface,
        "strip_debug": strip_debug,
    }
    module: bytes = call({"optimize": settings}, shader, options)
    return module


def disassemble(
    shader: Shader,
    /,
    *,
    no_header: bool = False,
    raw_ids: bool = False,
    nested_indent: bool = False,
    comments: bool = False,
    **options: Unpack[Options],
) -> str:
    """The shader's listing, in the style of spirv-dis."""
    settings = {"no_header": no_header, "raw_ids": raw_ids, "nested_indent": nested_indent, "comments": comments}
    listing: str = call({"disassemble": settings}, shader, options)
    return listing
