"""A model's points, in the forms that templates/library/points.c.j2 uses."""

from typing import NamedTuple

from ...detector.aligning import MAX_BOXES_ACROSS, MAX_PATCH_SIDE, MOST_REACH, Fit, shape_fit
from ...detector.errors import CheckError, InputError
from ...detector.features.channels import description_length
from ...detector.model import MAX_OFFSET, MAX_SIDE, Grouping, Points, Size
from ...detector.points import view_axes
from ...detector.scanning.options import Search
from ...detector.scanning.pyramid import reciprocal
from ...detector.work import CONVERSIONS, PointsWork, points_work
from ..options import Options
from ..targets import Target
from .features import features_of
from .features.kind import FeatureCode, Usage
from .integers import round_up
from .network import NetworkCode, lower_network
from .scans.kind import ScanCode
from .tables import Needs, Table

NAME = "points"  # starts the names of its tables and functions, as a pass's name does


class PointsCode(NamedTuple):
    source: Points
    per_pixel: Size  # as a pass's
    axes: list[list[int]]  # for the frame's x and y, the factors of the view's x and y
    features: FeatureCode
    network: NetworkCode
    work: PointsWork
    octaves: int  # that it may read
    fit: Fit | None  # if NAME_align is generated
    needs: Needs
    align_limits: tuple[int, ...] = MAX_SIDE, MAX_PATCH_SIDE, MAX_BOXES_ACROSS, MOST_REACH
    name: str = NAME

    @property
    def span(self) -> Size:
        """The most pixels of an octave that a patch covers."""
        return self.source.span(*self.source.largest)

    def frame_bytes(self, frame_width: int) -> int:
        """To halve the part of a frame that a patch covers: all its rows in the last octave, and two in the others."""
        return round_up(self.span[0] + 3, 8) * self.span[1] + 2 * frame_width + 8 * self.octaves


def lower_points(search: Search, options: Options, target: Target, scan: ScanCode) -> PointsCode | None:
    if not (points := search.model.points):
        return None
    if target.tiny_stack:
        raise CheckError(f"points need more stack than {target.name} has: train without --points")
    if options.takes_rows and isinstance(search.model.merge, Grouping):
        raise InputError(
            "--input rows cannot give this model's points: it merges windows into their mean, which is known only "
            "once the rows are gone. Use --input frame, or train with the preset fast or tiny"
        )
    largest = [(level.widths.high, level.heights.high) for level in scan.levels]
    reach = max(abs(share) for place in points.shape for share in place) + MAX_OFFSET
    farthest = max(options.frame) + max(level.overhang for level in scan.levels) + max(map(max, largest)) * reach // 256
    if 4 * (farthest + 2) >= 2**15:
        raise InputError("this model's points can pass what 16 bits hold: give a smaller --frame or --max-size")
    network = lower_network(NAME, points, target)
    reserved = network.scratch_bytes(description_length(points.window))
    usage = Usage(NAME, points.window, ((0, 0, points.view),), target, points.window, False, reserved)
    fit = shape_fit(search.model) if options.takes_frames else None
    tables = [Table("points_shape", {"place": [[share for place in points.shape for share in place]]})]
    tables += [Table("points_fit", {"weights": fit.weights}, weights="int16_t")] if fit else []
    code_bytes = 420 + 330 * options.takes_frames + 110 * options.takes_rows + 330 * options.takes_video
    return PointsCode(
        source=points,
        per_pixel=(reciprocal(points.box[0]), reciprocal(points.box[1])),
        axes=view_axes(points).T.tolist(),
        features=features_of("channels", usage),
        network=network,
        work=points_work(points, CONVERSIONS[search.pixel_format]),
        octaves=min(1 + max(points.octave(*each) for each in largest), min(options.frame).bit_length()),
        fit=fit,
        needs=Needs(
            (), tuple(tables), code_bytes=code_bytes + 700 * bool(fit), stack_bytes=40 + 18 * len(points.names)
        ),
    )
