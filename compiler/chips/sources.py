"""Laying out a generated library beside the C that drives it."""

from pathlib import Path

from ..emitting.rendering import render
from ..library import Library
from ..tools.programs import RUNTIME


def lay_out(library: Library, folder: Path, traced: bool) -> str:
    """Write the library and the drivers into `folder`. Returns the file that compiles to the library."""
    name, model = library.name, library.search.model
    headers = [f"library/{name}.h", *(source[:-1] + "h" for source in self_test_sources(library))]
    # Not with shutil.copytree, which would keep the folders of a read-only installation read-only.
    files = {path.name: path.read_text(encoding="utf-8") for path in RUNTIME.glob("[a-z]*.*")}
    files |= {f"library/{path}": text for path, text in library.files.items()}
    values = {"name": name, "options": library.options, "headers": headers, "model": model, "aligns": library.aligns}
    for path in ("glue.h", "traced.c"):
        files[path] = render(f"checks/{path}.j2", **values)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return "traced.c" if traced else f"library/{name}.c"


def self_test_sources(library: Library) -> list[str]:
    """Empty unless the self-test is among the library's files."""
    return [f"library/{name}" for name in library.files if name.endswith("_self_test.c") and "/" in name]
