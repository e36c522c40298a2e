"""Reading sets of pictures and their boxes."""

from .dataset import Dataset, Mark, Photo
from .reading import LabelledSet, read_labelled, read_set, refuse_whole_photos
from .survey import box_fault, check_color, check_pictures, describe_unlabelled, survey_boxes

__all__ = [
    "Dataset",
    "LabelledSet",
    "Mark",
    "Photo",
    "box_fault",
    "check_color",
    "check_pictures",
    "describe_unlabelled",
    "read_labelled",
    "read_set",
    "refuse_whole_photos",
    "survey_boxes",
]
