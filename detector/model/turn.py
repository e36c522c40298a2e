"""The eight ways in which a window can be turned and mirrored."""

from typing import NamedTuple

from .basics import Size


class Turn(NamedTuple):
    """First swap x and y, then reverse either."""

    swap: bool
    flip_x: bool
    flip_y: bool

    @classmethod
    def of(cls, rotate: int, mirror: bool) -> "Turn":
        """Objects appear mirrored left to right, if so, and then turned clockwise by `rotate` degrees."""
        swap = rotate in (90, 270)
        flip_x, flip_y = rotate in (90, 180), rotate in (180, 270)
        return cls(swap, flip_x != (mirror and not swap), flip_y != (mirror and swap))

    def size(self, size: Size) -> Size:
        return (size[1], size[0]) if self.swap else size

    def rectangle(self, x: int, y: int, width: int, height: int, window: Size) -> tuple[int, int, int, int]:
        """Where a rectangle in the unturned `window` goes."""
        (x, y), (width, height), (across, down) = self.size((x, y)), self.size((width, height)), self.size(window)
        return across - width - x if self.flip_x else x, down - height - y if self.flip_y else y, width, height

    def pixel(self, x: int, y: int, window: Size) -> tuple[int, int]:
        return self.rectangle(x, y, 1, 1, window)[:2]
