"""What the 8-bit targets share."""

from functools import partial

from ._target import Target

eight_bit = partial(Target, int_bytes=2, alignment=1, max_object=32767, max_flash=65535, words=False)
