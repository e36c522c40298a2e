"""Learning a set's points, which is a step of its own after the detector, and measuring their error."""
