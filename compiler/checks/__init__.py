"""Building the generated C, and comparing it with the reference."""

from ..chips.calls import Call
from .host import CompiledDetector, build_detector
from .hosted import HostedDetector, HostedTracker
from .report import Verification
from .verification import verify, verify_library

__all__ = [
    "Call",
    "CompiledDetector",
    "HostedDetector",
    "HostedTracker",
    "Verification",
    "build_detector",
    "verify",
    "verify_library",
]
