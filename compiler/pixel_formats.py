"""What the C sees in a camera's frame."""

from ..detector.pixel_formats import to_grey, to_planes

__all__ = ["to_grey", "to_planes"]
