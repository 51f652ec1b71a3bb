"""Compile, translate, reflect and run GLSL and WGSL shaders, with no GPU.

Every function takes a shader first: source text as a `str`, a SPIR-V module as `bytes`, or either in a file as a
`Path`. Its other arguments include the `Options` that say how to compile.
"""

from ._call import Options, Shader
from ._diagnostics import Diagnostic, Place, ShaderError, ShaderWarning
from ._functions import Translation, compile, disassemble, optimize, reflect, translate, validate
from ._native import VERSION
from ._run import Results, run

__version__ = VERSION

__all__ = [
    "Diagnostic",
    "Options",
    "Place",
    "Results",
    "Shader",
    "ShaderError",
    "ShaderWarning",
    "Translation",
    "compile",
    "disassemble",
    "optimize",
    "reflect",
    "run",
    "translate",
    "validate",
]
