"""Merging in which the best of the boxes that overlap stays. Each cell has room for its best box, so none is lost."""

from ....detector.merging.strongest import CELL_WORK, OTHER_OVERLAP, SEARCH_WORK, box_work
from ....detector.model import Strongest
from ..integers import Range
from ..tables import Array, Needs, Table
from .kind import MergeCode, MergeInput


def lower(settings: Strongest, hits: MergeInput) -> MergeCode:
    cells = list(dict.fromkeys(level.cell for level in hits.scan.levels))
    grids, cell_count, byte_count = [], 0, 0
    for width, height in cells:
        levels = [level for level in hits.scan.levels if level.cell == (width, height)]
        columns, rows = -(-hits.frame[0] // width), -(-hits.frame[1] // height)
        overhang = max(level.overhang for level in levels)
        widths = Range.of(end for level in levels for end in level.widths)
        place_bits = (max(width, height) + 2 * overhang).bit_length()
        length = (2 * place_bits + (widths.high - widths.low).bit_length() + 7) // 8
        grids.append(
            {"width": width, "height": height, "columns": columns, "rows": rows, "overhang": overhang}
            | {"least_width": widths.low, "place_bits": place_bits, "length": length}
            | {"start": cell_count, "first_byte": byte_count}
        )
        cell_count, byte_count = cell_count + columns * rows, byte_count + columns * rows * length
    sums = Range(hits.sums.low - 1, hits.sums.high)
    tables = (
        Table.of_rows("grids", grids),
        Table("level_grids", {"grid": [cells.index(level.cell) for level in hits.scan.levels]}),
    )
    counts = (Array(name, "uint32_t") for name in ("cells", "boxes", "merging_work") if hits.search.max_work)
    kept = [*counts, Array("cell_sums", sums.stored, cell_count), Array("cell_bytes", "uint8_t", byte_count)]
    model, heights = hits.search.model, Range.of(end for level in hits.scan.levels for end in level.heights)
    kept += [Array("cell_heights", heights.stored, cell_count)] if model.chain.stretch else []
    kept += [Array("cell_labels", "uint8_t", cell_count)] if model.labels else []
    constants = {
        "overlap": settings.overlap,
        "other_overlap": OTHER_OVERLAP,
        "height_type": heights.stored,
        "measure": settings.measure,
        "grid_count": len(grids),
        "empty": sums.low,
        "sum_type": sums.stored,
        "bits_type": "uint32_t" if max(grid["length"] for grid in grids) <= 4 else "uint64_t",
        "index_type": Range(0, byte_count).computed,
        "work": {"search": SEARCH_WORK, "cell": CELL_WORK, "box": box_work(hits.search)},
        "area_type": hits.area_type,
    }
    return MergeCode(
        "merging/strongest.c.j2", Needs(("overlap.h",), tables, tuple(kept), code_bytes=850), cell_count, constants
    )
