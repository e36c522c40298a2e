"""Data sets in, model out."""

from .evaluation import Evaluation, evaluate
from .outcome import Training
from .points.step import add_points
from .reports import inspect, write_report
from .sets import Dataset, Mark, Photo, read_set
from .settings import Settings
from .training import train

__all__ = [
    "Dataset",
    "Evaluation",
    "Mark",
    "Photo",
    "Settings",
    "Training",
    "add_points",
    "evaluate",
    "inspect",
    "read_set",
    "train",
    "write_report",
]
