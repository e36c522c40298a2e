"""Model in, C out."""

from .generating import estimate_flash, estimate_ram, generate
from .library import Library
from .options import Options
from .writing import compile_model

__all__ = ["Library", "Options", "compile_model", "estimate_flash", "estimate_ram", "generate"]
