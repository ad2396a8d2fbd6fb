"""Pieces: the short stretches of a beat that are encoded, cached and shared out among workers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from seqbayes.stage.beat import Beat, Move, Quality

# Each piece opens with a key frame, so shorter ones cost bytes; longer ones are harder to share out evenly.
_MOST_MOVING = 180  # frames


@dataclass(frozen=True, eq=False)
class Piece:
    quality: Quality
    spans: tuple[tuple[Move, int, int], ...]  # a move, and the range of its frames

    @property
    def moving(self) -> int:
        """How many frames have to be drawn."""
        return sum(1 if move.before is None else stop - start for move, start, stop in self.spans)


def pieces(beat: Beat, quality: Quality) -> Iterator[Piece]:
    """Cut a beat into pieces with equally many moving frames. A pause stays with the frame before it."""
    moving = sum(move.frames for move in beat.moves if move.before is not None)
    size = math.ceil(moving / max(math.ceil(moving / _MOST_MOVING), 1))
    spans: list[tuple[Move, int, int]] = []
    room = size
    for move in beat.moves:
        start = 0
        while start < move.frames:
            stop = move.frames
            if move.before is not None:
                if not room:
                    yield Piece(quality, tuple(spans))
                    spans, room = [], size
                stop = min(stop, start + room)
                room -= stop - start
            spans.append((move, start, stop))
            start = stop
    yield Piece(quality, tuple(spans))
