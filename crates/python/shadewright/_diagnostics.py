"""Errors and warnings, as text and as data."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Place:
    """A range of source text. Lines and columns count from 1, and the end is what follows it."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    message: str


@dataclass(frozen=True)
class Diagnostic:
    """One error or warning. `shadewright explain CODE` says more of its code."""

    severity: Literal["error", "warning", "info"]
    code: str
    message: str
    primary: Place | None
    secondary: list[Place]
    notes: list[str]
    help: str | None


def read_diagnostic(fields: dict[str, Any]) -> Diagnostic:
    primary = fields["primary"] and Place(**fields["primary"])
    secondary = [Place(**place) for place in fields["secondary"]]
    return Diagnostic(**{**fields, "primary": primary, "secondary": secondary})


class _Report(Exception):
    def __init__(self, report: str, diagnostics: list[Diagnostic]) -> None:
        # Both are arguments, so that it can be pickled to another process.
        super().__init__(report, diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return str(self.args[0])


class ShaderError(_Report):
    """A shader was refused, or could not be run. It prints as the command's errors do, and has `diagnostics`."""

    __module__ = "shadewright"


class ShaderWarning(_Report, UserWarning):
    """The warnings of a call that succeeded, with their `diagnostics`."""

    __module__ = "shadewright"
