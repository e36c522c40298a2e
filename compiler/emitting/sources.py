"""From a plan to the text of NAME.h and NAME.c."""

from hashlib import sha256

from ..planning.plan import Plan
from .rendering import render
from .runtime import pasted


def source_files(plan: Plan, name: str, model_id: str) -> dict[str, str]:
    """No private identifier may end as a public one does, such as in `_box`: some name would make the two equal."""
    program = plan.program
    values = {"plan": plan, "program": program, "options": program.options, "model_id": model_id}
    values |= {"name": name, "NAME": name.upper(), "pixel_format": program.options.layout}
    # The header holds every type's layout, so two builds whose headers are the same can stand in for each other.
    build_id = sha256(render("library/header.h.j2", build_id="", **values).encode()).hexdigest()[:8]
    values |= {"build_id": build_id, "runtime": pasted(plan.runtime, program.target.kernels)}
    templates = {f"{name}.h": "library/header.h.j2", f"{name}.c": "library/source.c.j2"}
    return {path: render(template, **values).rstrip() + "\n" for path, template in templates.items()}
