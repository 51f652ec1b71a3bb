"""Carries NumPy's arrays and Python's own values to the library and back."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy


def _has_array(value: object) -> bool:
    return isinstance(value, numpy.ndarray) or (isinstance(value, Mapping) and any(map(_has_array, value.values())))


def _to_json(value: Any) -> Any:
    """JSON has no infinity or NaN, so those go as strings."""
    if isinstance(value, numpy.ndarray | numpy.generic):
        return _to_json(value.tolist())
    if isinstance(value, Mapping):
        return {name: _to_json(member) for name, member in value.items()}
    if isinstance(value, list | tuple | range):
        return [_to_json(element) for element in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _from_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _from_json(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_from_json(element) for element in value]
    return float(value) if isinstance(value, str) else value


def pack(value: Any) -> dict[str, Any]:
    """A value as the library takes it. A structured array is an array for each of its fields."""
    if isinstance(value, bytes | bytearray | memoryview):
        return {"bytes": bytes(value)}
    if isinstance(value, numpy.ndarray) and value.dtype.names:
        return {"members": [(name, pack(value[name])) for name in value.dtype.names]}
    if isinstance(value, numpy.ndarray):
        numbers = value.astype(value.dtype.newbyteorder("<"), copy=False)
        return {"array": {"dtype": value.dtype.name, "shape": value.shape, "bytes": numbers.tobytes()}}
    if _has_array(value):
        return {"members": [(name, pack(member)) for name, member in value.items()]}
    return {"json": json.dumps(_to_json(value))}


def unpack(parcel: dict[str, Any], given: Any = None) -> Any:
    """A new value, in the form of the one that was `given` for it."""
    match parcel:
        case {"array": {"dtype": dtype, "shape": shape, "bytes": numbers}}:
            return numpy.frombuffer(numbers, numpy.dtype(dtype).newbyteorder("<")).reshape(shape).astype(dtype)
        case {"members": members}:
            whole: Any = numpy.zeros_like(given) if isinstance(given, numpy.ndarray) else {}
            for name, member in members:
                whole[name] = unpack(member, given[name])
            return whole
        case {"json": text}:
            return _from_json(json.loads(text))
    return parcel["bytes"]
