"""Running a shader on the CPU."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, SupportsIndex

from ._call import Options, Shader, call, spelt

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Results:
    """What a run leaves. `results[name]` is short for `results.resources[name]`."""

    resources: dict[str, Any]
    """Each resource that was given, as it is afterwards and in the same form."""
    picture: NDArray[Any] | None
    """A fragment shader's output, of the shape (height, width, 4)."""
    printed: list[str]
    """What `debugPrintfEXT` printed."""

    def __getitem__(self, name: str) -> Any:
        return self.resources[name]


def _three(groups: SupportsIndex | Sequence[SupportsIndex]) -> list[int]:
    counts = [operator.index(count) for count in (groups if isinstance(groups, Sequence) else [groups])]
    if len(counts) > 3:
        raise TypeError("groups: expected up to three numbers")
    return counts + [1] * (3 - len(counts))


def run(
    shader: Shader,
    /,
    resources: Mapping[str, Any] | None = None,
    *,
    groups: SupportsIndex | Sequence[SupportsIndex] | None = None,
    size: tuple[int, int] | None = None,
    eight_bits: bool = False,
    constants: Mapping[str, float] | Mapping[int, float] | None = None,
    samplers: Mapping[str, str] | None = None,
    mipmaps: bool = False,
    allow_rounding: bool = False,
    time: float = 0.0,
    mouse: tuple[int, int] = (0, 0),
    strict: bool = False,
    races: bool = False,
    subgroup_size: int | None = None,
    max_steps: int | None = None,
    threads: int | None = None,
    **options: Unpack[Options],
) -> Results:
    """Runs a compute shader on `groups` workgroups, or a fragment shader on a picture of `size` (width, height).

    `resources` has each buffer, member, push constant and image by its name in the shader. None of them is changed.
    Undefined behaviour, such as an index out of bounds, is a `ShaderWarning`, or with `strict` a `ShaderError`.
    """
    # NumPy takes longer to import than a hundred shaders take to compile, and only this function needs it.
    from ._arrays import pack, unpack

    given = resources or {}
    settings = {
        "resources": [(name, pack(value)) for name, value in given.items()],
        "groups": None if groups is None else _three(groups),
        "size": size,
        "eight_bits": eight_bits,
        "constants": spelt(constants or {}),
        "samplers": spelt(samplers or {}),
        "mipmaps": mipmaps,
        "allow_rounding": allow_rounding,
        "time": time,
        "mouse": mouse,
        "strict": strict,
        "races": races,
        "subgroup_size": subgroup_size,
        "max_steps": max_steps,
        "threads": threads,
    }
    product = call({"run": settings}, shader, options)
    after = {name: unpack(parcel, given[name]) for name, parcel in product["resources"]}
    return Results(after, product["picture"] and unpack(product["picture"]), product["printed"])
