"""What a model is, and the reference detector."""

from .aligning import align
from .boxes import Box, Result
from .errors import CheckError, InputError
from .io.batch import Found, detect_files, save_csv
from .io.drawing import draw_boxes
from .io.pictures import list_pictures, read_picture
from .io.tracking import track_video
from .model import Model
from .model.storage import load_model, model_id, save_model, shipped_models
from .progress import Progress
from .reference import Detector, detect
from .scanning.options import KEEP_ALL, Scan
from .tracking import LineCounter, Scene, TrackedObject, Tracker

__all__ = [
    "KEEP_ALL",
    "Box",
    "CheckError",
    "Detector",
    "Found",
    "InputError",
    "LineCounter",
    "Model",
    "Progress",
    "Result",
    "Scan",
    "Scene",
    "TrackedObject",
    "Tracker",
    "align",
    "detect",
    "detect_files",
    "draw_boxes",
    "list_pictures",
    "load_model",
    "model_id",
    "read_picture",
    "save_csv",
    "save_model",
    "shipped_models",
    "track_video",
]
