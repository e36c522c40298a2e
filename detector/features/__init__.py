"""The kinds of feature, by the name that a pass gives."""

from . import channels, color_channels, covariance, gradients, haar, lbp, log_pixels, pixels
from .kind import FeatureKind

KINDS: dict[str, FeatureKind] = {
    "pixels": pixels,
    "log-pixels": log_pixels,
    "gradients": gradients,
    "channels": channels,
    "color-channels": color_channels,
    "haar": haar.HAAR,
    "haar-opencv": haar.OPENCV_HAAR,
    "covariance": covariance,
    "lbp": lbp,
}
