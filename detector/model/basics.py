"""The limits of a model, and the types that its parts are made of."""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT_VERSION = 2
MAX_SIDE = 16384  # of a picture or a box, so that positions in 64ths of a pixel leave room in 32 bits
MAX_WINDOW_SIDE = 128
MAX_TREE_DEPTH = 8
MAX_BINS = 256
MAX_NEIGHBORS = 10000
MAX_LEARNERS = 30000  # so that no sum of scores passes 2**30
MAX_INPUTS = 1024  # of a unit, so that no product passes 2**30
MAX_UNITS = 4096  # of a layer
MAX_SCORE = 32767  # of a learner or a network
MAX_POINTS = 128
MAX_OFFSET = 127  # of a point from its mean place, in 256ths of the box, so that a byte holds it
MAX_LABELS = 100
SIZE_REACH = 0.84  # an object is still found by a box that is wider or narrower by this ratio
MOVES = ("x", "y", "size")  # the ways in which a pass can move a box

Int32 = Annotated[int, Meta(ge=-(2**31), le=2**31 - 1)]
Word = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Sum = Annotated[int, Meta(ge=-(2**30), le=2**30)]
Score = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
Side = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
WindowSide = Annotated[int, Meta(ge=4, le=MAX_WINDOW_SIDE)]
Limit = Annotated[int, Meta(ge=0, le=256)]
LabelName = Annotated[str, Meta(max_length=1000)]
Weight = Annotated[int, Meta(ge=-8, le=7)]
Share = Annotated[int, Meta(ge=-256, le=256)]
FEW = Meta(min_length=1, max_length=MAX_INPUTS)

Size = tuple[int, int]  # width, height
Feature = tuple[Int32, ...]  # each kind in `features` says what its numbers mean
CodeSet = Annotated[tuple[Word, ...], Meta(min_length=8, max_length=8)]  # code c is bit c % 32 of word c // 32


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    """Any part of a model."""
