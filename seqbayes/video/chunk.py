"""Chunks: the short stretches of a beat that are encoded, cached and shared out among workers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from seqbayes.story.beat import Beat, DrawnFrames, Move, Quality

# Each chunk opens with a key frame, so shorter ones cost bytes; longer ones are harder to share out evenly.
MOST_MOVING = 180  # frames


@dataclass(frozen=True, eq=False)
class Chunk:
    quality: Quality
    spans: tuple[tuple[Move, int, int], ...]  # a move, and the range of its frames

    @property
    def moving(self) -> int:
        """How many frames have to be drawn."""
        return sum(stop - start if move.tracks else 1 for move, start, stop in self.spans)


def chunks(beat: Beat, quality: Quality) -> Iterator[Chunk | DrawnFrames]:
    """In playing order. What Manim drew is already video."""
    for recorded, run in groupby(beat.moves, lambda move: isinstance(move, Move)):
        moves = list(run)
        if recorded:
            yield from _cut([move for move in moves if isinstance(move, Move)], quality)
        else:
            yield from (move for move in moves if isinstance(move, DrawnFrames))


def _cut(moves: list[Move], quality: Quality) -> Iterator[Chunk]:
    """Into chunks with equally many moving frames. A pause stays with the frame before it."""
    moving = sum(move.frames for move in moves if move.tracks)
    size = math.ceil(moving / max(math.ceil(moving / MOST_MOVING), 1))
    spans: list[tuple[Move, int, int]] = []
    room = size
    for move in moves:
        start = 0
        while start < move.frames:
            stop = move.frames
            if move.tracks:
                if not room:
                    yield Chunk(quality, tuple(spans))
                    spans, room = [], size
                stop = min(stop, start + room)
                room -= stop - start
            spans.append((move, start, stop))
            start = stop
    yield Chunk(quality, tuple(spans))
