"""The work of the tracker's own steps: the most instructions that a Cortex-M4 takes for each."""

FRAME = 600
CELL_ROW = 40
CHANGED_CELL = 14  # more, for one that differs from the thumbnail
TRACK = 380  # predicting and reporting one, each frame
TRACK_ROW = 10  # more, for each row of cells in the frame
POINT = 50  # more, for each of its points
COMPARISON = 50  # of a box with one track
OBSERVATION = 300
QUEUED = 22  # comparing a candidate with one in the queue
CANDIDATE = 240  # putting one in the queue, or taking one out
LEVEL = 60  # seeing whether one is to be scanned
FIRST_LEVEL = 120  # choosing one for a video
RECTANGLE = 400
PLANNED_ROW = 70  # seeing what has changed under a row of windows
PLANNED_CELL_ROW = 12
RUN = 220  # finding the next windows of a row that are due
SLIDE = 60
LEVEL_ROW = 130
EDGE_COPY = 7
COPIED_PIXEL = 3  # of a level that is an octave as it is
RESAMPLED_PIXEL = 14
OCTAVE_ROW = 60
PATCH = 300


def cell(conversion: int) -> int:
    """Comparing one with the thumbnail."""
    return 26 + (16 * (conversion + 2) if conversion else 0)


def octave_pixel(octave: int, conversion: int) -> int:
    """Reading one from the frame. `conversion` is the work of turning one of a colour camera's pixels to grey."""
    read = 4 << octave if octave > 1 else 4**octave
    return (conversion + 2) * read + 6 if conversion else (1, 5, 13, 6 + read * 11 // 16)[min(octave, 3)]
