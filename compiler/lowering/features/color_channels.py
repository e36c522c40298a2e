"""Channels whose description goes on with the window's colours."""

from . import channels


class Features(channels.Features):
    color = True
