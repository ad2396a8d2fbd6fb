"""No two glyphs of the algebra run into each other, in mid-flight either."""

from itertools import combinations

import pytest

from seqbayes import Lecture
from seqbayes.paint.glyphs import Letters
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality
from seqbayes.visuals.rewrite import Rewrite
from seqbayes.visuals.visual import marks


def collisions(cast):
    """Pairs of different glyphs, both more than half opaque, of which one lies over much of the other."""
    solid = (mark.shape for mark in marks(cast) if isinstance(mark.shape, Letters) and mark.opacity > 0.55)
    glyphs = [(run, glyph.bounds, glyph.run.glyphs[0].outline) for run in solid for glyph in run.apart()]
    glyphs = [glyph for glyph in glyphs if min(glyph[1].width, glyph[1].height) > 6]
    for (one, a, first), (other, b, second) in combinations(glyphs, 2):
        if one is not other and first != second and a.meets(b):  # equal glyphs may part and merge
            shared = a & b
            if shared.width * shared.height > 0.45 * min(a.width * a.height, b.width * b.height):
                yield round(shared.middle), round(shared.waist)


@pytest.mark.parametrize("proof", ["full", "short"])
def test_terms_in_flight_keep_clear_of_one_another(proof):
    film = write_film(Lecture.load("prml").only("proof").vary({"view.proof": proof}), Quality(96, 54, 12))
    flights = [(beat.id, frame, beat.cast(frame)) for beat in film.beats for frame in range(beat.frames)]
    flights = [flight for flight in flights if any(isinstance(visual, Rewrite) for visual in flight[2])]
    assert len(flights) > 10
    assert [(beat, frame, found) for beat, frame, cast in flights if (found := list(collisions(cast)))] == []
