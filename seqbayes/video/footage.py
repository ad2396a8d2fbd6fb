"""A film's beats as encoded video: rendered where the cache lacks them, joined without re-encoding."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import av
from PIL.Image import Image

from seqbayes.export.manifest import Entry, Manifest
from seqbayes.stage.beat import Beat
from seqbayes.stage.film import Film
from seqbayes.video.encode import encode
from seqbayes.video.fingerprint import Fingerprints
from seqbayes.video.piece import pieces
from seqbayes.video.pool import Pool
from seqbayes.video.still import picture
from seqbayes.video.store import Store

if TYPE_CHECKING:
    from av.container.core import Chapter

Progress = Callable[[int, int], None]  # frames drawn, and frames to draw


class Reel:
    """The `Footage` that exporters read."""

    def __init__(self, film: Film, store: Store, *, idle: bool = False) -> None:
        self.film, self._store = film, store
        loops = film.loops if idle else ()
        prints = Fingerprints(film.own_code)
        cut = {beat.id: list(pieces(beat, film.quality)) for beat in (*film.beats, *loops)}
        self.keys = {beat_id: [prints.key(piece) for piece in parts] for beat_id, parts in cut.items()}
        self._pieces = {key: piece for name in cut for key, piece in zip(self.keys[name], cut[name], strict=True)}
        width, height, fps = film.quality
        beats, idles = (tuple(map(_entry, some)) for some in (film.beats, loops))
        self.manifest = Manifest(film.title, film.language, film.background, fps, width, height, beats, idles)

    def render(self, pool: Pool, progress: Progress | None = None) -> list[str]:
        """Encode what the store lacks. Returns the ids of the beats that were drawn, in whole or in part."""
        missing = {key: piece for key, piece in self._pieces.items() if self._store.get(key) is None}
        done, total = 0, sum(piece.moving for piece in missing.values())
        if progress and missing:
            progress(done, total)
        for key, packets in pool.encode(missing):
            self._store.put(key, packets)
            done += missing[key].moving
            if progress:
                progress(done, total)
        return [beat_id for beat_id, keys in self.keys.items() if not missing.keys().isdisjoint(keys)]

    def write_video(self, beats: Sequence[Entry], path: Path) -> None:
        width, height, fps = self.film.quality
        tick = Fraction(1, fps)
        name = str(path.absolute())  # FFmpeg takes what stands before a colon in a relative path for a protocol
        with av.open(name, "w", format="mp4", container_options={"movflags": "+faststart"}) as container:
            stream = container.add_mux_stream("h264", fps, width=width, height=height, time_base=tick)
            if len(chapters := _chapters(beats, tick)) > 1:
                container.set_chapters(chapters)
            frame = 0
            for key in (key for beat in beats for key in self.keys[beat.id]):
                # Another render may have trimmed the piece from the cache since it was checked.
                for index, data in enumerate(self._store.get(key) or encode(self._pieces[key])):
                    packet = av.Packet(data)
                    packet.stream, packet.time_base, packet.is_keyframe = stream, tick, index == 0
                    packet.pts, packet.dts, packet.duration = frame, frame, 1
                    container.mux_one(packet)
                    frame += 1

    def first_frame(self, beat: Entry) -> Image:
        return picture(self.film.beat(beat.id).cast(0), self.film.quality)

    def last_frame(self, beat: Entry) -> Image:
        return picture(self.film.beat(beat.id).cast(-1), self.film.quality)


def _entry(beat: Beat) -> Entry:
    return Entry(beat.id, beat.scene, beat.chapter, beat.frames, beat.caption, beat.notes, beat.starts_slide)


def _chapters(beats: Sequence[Entry], tick: Fraction) -> "list[Chapter]":
    chapters: list[Chapter] = []
    start = 0
    for (_, title), scene in groupby(beats, lambda beat: (beat.scene, beat.chapter)):
        end = start + sum(beat.frames for beat in scene)
        chapters.append(
            {"id": len(chapters), "start": start, "end": end, "time_base": tick, "metadata": {"title": title}}
        )
        start = end
    return chapters
