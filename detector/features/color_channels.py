"""Channels whose description goes on with the window's colours, as `channels` lays out."""

from ..arrays import Ints, Pixels
from ..model import Feature, Size
from . import channels
from .channels import check_window, turned

__all__ = ["check", "check_window", "reader", "turned"]


def check(feature: Feature, window: Size) -> None:
    channels.check(feature, window, color=True)


def reader(image: Pixels, window: Size, features: Ints) -> channels.ChannelReader:
    return channels.reader(image, window, features, color=True)
