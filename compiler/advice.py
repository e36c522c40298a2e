"""What a frame and a range of sizes cost in recall, by the sizes of the objects that a model learnt from."""

from ..detector.model import Size
from ..detector.scanning.level import UNIT_RATIO
from ..detector.scanning.options import Search

_NOTABLE = 0.05  # a share of the objects


def lost_share(search: Search, frame: Size) -> float:
    """Of objects like those, the share that this scan cannot find. It is 0 if the model does not know its sizes."""
    seen = search.model.seen
    return seen.too_small(frame, search.min_size) + seen.too_large(frame, search.max_size) if seen else 0


def size_advice(search: Search, frame: Size) -> list[str]:
    """A line for each end of the sizes at which many objects are lost."""
    if not (seen := search.model.seen):
        return []
    objects = "of the objects that the model learnt from, in pictures of {}x{}, would be".format(*seen.picture)
    lines, at = [], "at {}x{}".format(*frame)
    if (small := seen.too_small(frame, search.min_size)) >= _NOTABLE:
        chain = search.model.chain  # below half of its smallest box, a model finds little
        least = max(search.all_levels[0].smallest, chain.box[0] * chain.grid.shrink // (2 * UNIT_RATIO))
        wanted = max(int(seen.widths_in(frame)[0]), least)
        remedy = "Only a larger frame or a closer camera can help."
        if (left := seen.too_small(frame, wanted)) < small:
            remedy = (
                f"If yours are as small, --min-size {wanted} would leave {left:.0%} too small. "
                "That takes more time and RAM, and the smallest objects are found less surely."
            )
        lines.append(f"{at}, {small:.0%} {objects} too small for --min-size {search.min_size}. {remedy}")
    if (large := seen.too_large(frame, search.max_size)) >= _NOTABLE:
        lines.append(f"{at}, {large:.0%} {objects} too large for --max-size {search.max_size}.")
    return lines
