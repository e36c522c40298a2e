"""Reading the frames of a video, or of a folder with one frame a picture."""

import re
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import ColorRange
from numpy.typing import NDArray
from PIL import Image

from ..arrays import Pixels
from ..errors import InputError
from ..model import MAX_SIDE
from ..model.turn import Turn
from ..pixel_formats import has_color
from ..wording import counted
from .containers import ends_early, lacks_index, readable
from .deep_pixels import Scale, scale_of
from .orientation import turned
from .pictures import MAX_PIXELS, common_scale, is_picture, list_pictures, read_colours, read_picture

DEFAULT_RATE = Fraction(25)  # for a folder, or a video that states none
_MEASURED_FRAMES = 100  # spread over a deep video, to scale all of its frames alike


class Frame(NamedTuple):
    grey: Pixels
    colours: Callable[[], Image.Image]  # the same frame to draw on, made only when asked for

    def rgb(self) -> Pixels:
        return np.asarray(self.colours())


@dataclass(frozen=True)
class Video:
    """Iterating gives grey frames, upright and from 0 to 255. After the good frames of a damaged one, it raises."""

    path: Path
    count: int | None  # None where the file does not say
    rate: Fraction  # frames a second
    frames: Callable[[], Iterator[Frame]]

    def __iter__(self) -> Iterator[Pixels]:
        return (frame.grey for frame in self.frames())

    def in_color(self) -> Iterator[Pixels]:
        """The frames as RGB. A video in which none has any colour is refused at once."""
        self.check_color()
        return (frame.rgb() for frame in self.frames())

    def check_color(self) -> None:
        if not any(has_color(frame.rgb()) for frame in self.frames()):
            raise InputError(f"{self.path}: the video is grey, and the model needs colour")


def read_frames(source: Path | str) -> Video:
    """A video file, or a folder of pictures in the natural order of their names. Frames are read one at a time."""
    path = Path(source)
    if path.is_dir() or (is_picture(path) and path.suffix.lower() != ".gif"):
        pictures = sorted(list_pictures([path]), key=_natural)
        scale = common_scale(pictures[:: 1 + len(pictures) // _MEASURED_FRAMES])
        return Video(path, len(pictures), DEFAULT_RATE, partial(map, partial(_picture_frame, scale=scale), pictures))
    with _opened(path) as (container, stream):
        stated = stream.average_rate or stream.guessed_rate or DEFAULT_RATE
        rate = Fraction(stated.numerator, stated.denominator)
        count = stream.frames or round((container.duration or 0) * rate / av.time_base)
        deep_grey = (stream.cctx.pix_fmt or "").startswith("gray16")  # other formats state their bits
        scale = scale_of(_deep_sample(container, stream, max(count, 0))) if deep_grey else None
    return Video(path, count if count > 0 else None, rate, partial(_video_frames, path, rate, scale))


def _deep_sample(container: InputContainer, stream: av.VideoStream, count: int) -> Iterator[NDArray[Any]]:
    stream.cctx.options = {"max_pixels": str(MAX_PIXELS)}
    with suppress(av.FFmpegError):  # damage is reported after the frames before it
        for frame in islice(container.decode(stream), 0, None, 1 + count // _MEASURED_FRAMES):
            yield frame.to_ndarray()


def _natural(path: Path) -> list[str | int]:
    """So that 2.png comes before 10.png."""
    parts = re.split(r"([0-9]+)", path.with_suffix("").as_posix().casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _picture_frame(path: Path, scale: Scale | None) -> Frame:
    return Frame(read_picture(path, scale), partial(read_colours, path, scale))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[InputContainer, av.VideoStream]]:
    if not path.is_file():
        raise InputError(f"{path}: no such file or folder (a camera or a URL cannot be read: record it to a file)")
    try:
        # With no protocol allowed but the file that we hand over, a playlist cannot fetch anything.
        options = {"protocol_whitelist": "none"}
        with path.open("rb") as file, av.open(readable(file), "r", options=options) as container:
            stream = container.streams.best("video")
            if not isinstance(stream, av.VideoStream) or container.format.name == "tty":  # FFmpeg can show text files
                raise InputError(f"{path}: holds no video")
            if not stream.cctx:
                raise InputError(f"{path}: PyAV has no decoder for this video's codec")
            yield container, stream
    except (av.FFmpegError, OSError) as error:
        if isinstance(error, PermissionError):
            raise InputError(f"{path}: {error.strerror}") from error
        if lacks_index(path):
            raise InputError(
                f"{path}: is cut off, or its recording was never finished: it lacks its index (the moov box), "
                "without which no frame of an MP4 file can be read"
            ) from error
        raise InputError(f"{path}: is damaged, or is no video (playlists are not followed)") from error


def _video_frames(path: Path, rate: Fraction, scale: Scale | None) -> Iterator[Frame]:
    good, turn, fault = 0, None, None
    with _opened(path) as (container, stream):
        try:
            for frame in _decoded(container, stream, rate, path):
                if max(frame.width, frame.height) > MAX_SIDE:
                    raise InputError(f"{path}: frames may have at most {MAX_SIDE:,} pixels a side")
                turn = turn or _turn(frame)
                yield Frame(_pixels(frame, "gray", turn, scale), partial(_colours, frame, turn, scale))
                good += 1
        except (av.FFmpegError, _Damaged):
            fault = "is cut off" if ends_early(path) else "is damaged or cut off"
    if fault or not good:
        raise InputError(f"{path}: the video {fault or 'ends'} after {counted(good, 'good frame')}")


class _Damaged(Exception):
    """FFmpeg would go on, with made-up pixels or with frames missing."""


def _decoded(container: InputContainer, stream: av.VideoStream, rate: Fraction, path: Path) -> Iterator[av.VideoFrame]:
    decoder = stream.cctx
    decoder.thread_count = 1  # with more, H.264's decoder does not mark the frames that it had to patch up
    # The JPEG decoder marks none, so it is told to stop at a fault. Others would stop at harmless ones too.
    decoder.options = {"max_pixels": str(MAX_PIXELS), "err_detect": "explode" if decoder.name == "mjpeg" else "0"}
    started, shown = False, None
    try:
        for packet in _packets(container, stream, path):
            started = started or packet.is_keyframe
            with suppress(*() if started else [av.InvalidDataError]):  # a recording may begin between key frames
                for frame in decoder.decode(packet):
                    if frame.is_corrupt:
                        decoder.flush_buffers()
                        raise _Damaged
                    shown = frame.time
                    yield frame
    except (av.FFmpegError, _Damaged):
        # The decoder holds a few frames back to reorder them. They are good up to the first one that is missing.
        for frame in decoder.decode(None):
            if frame.is_corrupt or shown is None or frame.time is None or (frame.time - shown) * rate > 1.5:
                break
            shown = frame.time
            yield frame
        raise


def _packets(container: InputContainer, stream: av.VideoStream, path: Path) -> Iterator[av.Packet[Any]]:
    """The stream's whole packets, and if none is missing, the empty one that tells a decoder that they have ended."""
    end = 0
    for packet in container.demux(stream):
        if packet.is_corrupt:
            raise _Damaged
        if packet.size:
            end = (packet.pos or 0) + packet.size
            yield packet
    if ends_early(path) or (container.format.name == "yuv4mpegpipe" and path.stat().st_size - end > len("FRAME\n")):
        raise _Damaged
    yield av.Packet()


def _pixels(frame: av.VideoFrame, layout: str, turn: Turn, scale: Scale | None) -> Pixels:
    if scale:
        return turned(scale(frame.to_ndarray()), turn)
    pixels = frame.to_ndarray(format=layout, src_color_range=frame.color_range, dst_color_range=ColorRange.JPEG)
    return turned(pixels, turn)


def _colours(frame: av.VideoFrame, turn: Turn, scale: Scale | None) -> Image.Image:
    return Image.fromarray(_pixels(frame, "rgb24", turn, scale)).convert("RGB")


def _turn(frame: av.VideoFrame) -> Turn:
    """What sets this video's frames the way up that a player shows them."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    x_from_x, y_from_x, _, x_from_y, y_from_y = (1, 0, 0, 0, 1) if matrix is None else struct.unpack_from("5i", matrix)
    swap = abs(y_from_x) > abs(x_from_x)
    across, down = (x_from_y, y_from_x) if swap else (x_from_x, y_from_y)
    return Turn(swap=swap, flip_x=across < 0, flip_y=down < 0)
