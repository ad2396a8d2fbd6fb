"""A film's beats as encoded video: rendered where the cache lacks them, joined without re-encoding."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from heapq import merge
from itertools import accumulate, groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import av
from PIL.Image import Image

from seqbayes.errors import RenderError
from seqbayes.export.manifest import Entry, Manifest
from seqbayes.paint.raster.mask import Pixels
from seqbayes.sound import aac
from seqbayes.store import Store
from seqbayes.story.beat import Beat, DrawnFrames, Move
from seqbayes.story.description import description, written
from seqbayes.story.film import Film
from seqbayes.story.speech import Speech
from seqbayes.video.chunk import Chunk, chunks
from seqbayes.video.encode import encode
from seqbayes.video.figure import pages, whole
from seqbayes.video.h264 import decoded, is_repeat
from seqbayes.video.pool import Pool
from seqbayes.video.still import last_picture, picture, shared_canvas
from seqbayes.visuals.fingerprint import Fingerprints
from seqbayes.visuals.visual import marks
from seqbayes.wording.script import joined

if TYPE_CHECKING:
    from av.container.core import Chapter
    from av.stream import Stream

Progress = Callable[[int, int], None]  # frames drawn, and frames to draw
Timed = tuple[float, "av.Packet[Stream]"]  # with its time

_tick = cache(lambda rate: Fraction(1, rate))


class EncodedFilm:
    """The `RenderedFilm` that exporters read."""

    def __init__(self, film: Film, store: Store, *, drawn: Store | None = None, idle: bool = False) -> None:
        """`drawn` holds the video of what Manim drew, which is never cached."""
        self.film, self._store, self._drawn = film, store, drawn
        loops = film.loops if idle else ()
        prints = Fingerprints()
        self.keys: dict[str, list[str]] = {}
        self._chunks: dict[str, Chunk] = {}
        for beat in (*film.beats, *loops):
            keys = self.keys[beat.id] = []
            for chunk in chunks(beat, film.quality):
                if isinstance(chunk, Chunk):
                    keys.append(prints.key(chunk))
                    self._chunks[keys[-1]] = chunk
                else:
                    keys += chunk.chunks
        width, height, fps = film.quality
        beats, idles = (tuple(map(_entry, some)) for some in (film.beats, loops))
        self._speech = {beat.id: beat.speech for beat in film.beats}
        about = film.narrated, "\n".join(f"Spoken by {credit}." for credit in film.credits), film.author, film.logo
        shape = film.background, fps, width, height
        self.manifest = Manifest(film.title, film.language, *shape, beats, idles, *about, floor=film.floor)
        self.labels = film.wording["player"]

    def render(self, pool: Pool, progress: Progress | None = None) -> list[str]:
        """Encode what the store lacks. Returns the ids of the beats that were drawn, in whole or in part."""
        missing = {key: chunk for key, chunk in self._chunks.items() if self._store.get(key) is None}
        done, total = 0, sum(chunk.moving for chunk in missing.values())
        if progress and missing:
            progress(done, total)
        for key, packets in pool.encode(missing):
            self._store.put(key, packets)
            done += missing[key].moving
            if progress:
                progress(done, total)
        cached = self._chunks.keys() - missing
        return [beat_id for beat_id, keys in self.keys.items() if not cached.issuperset(keys)]

    def write_video(self, beats: Sequence[Entry], path: Path) -> None:
        width, height, fps = self.film.quality
        tick = Fraction(1, fps)
        name = str(path.absolute())  # FFmpeg takes what stands before a colon in a relative path for a protocol
        with av.open(name, "w", format="mp4", container_options={"movflags": "+faststart"}) as container:
            stream = container.add_mux_stream("h264", fps, width=width, height=height, time_base=tick)
            tracks = [self._frames(beats, stream)]
            if self.manifest.narrated:
                voice = container.add_stream("aac", aac.RATE, layout=aac.LAYOUT, bit_rate=aac.BIT_RATE)
                tracks.append(self._sound(beats, voice))
            about = {"title": self.manifest.title, "artist": self.manifest.author, "comment": self.manifest.credit}
            container.metadata.update({name: text for name, text in about.items() if text})
            if len(chapters := _chapters(beats, tick)) > 1:
                container.set_chapters(chapters)
            for _, packet in merge(*tracks, key=itemgetter(0)):
                container.mux_one(packet)

    def first_frame(self, beat: Entry) -> Image:
        return picture(self.film.beat(beat.id), 0, self.film.quality)

    def last_frame(self, beat: Entry, height: int | None = None) -> Image:
        return last_picture(self.film.beat(beat.id), self.film.quality, height)

    def moving(self, beat: Entry) -> Sequence[int]:
        found: list[int] = []
        for start, move in self._moves(beat):
            if isinstance(move, Move):
                found += range(start, start + (move.frames if move.tracks else 1))
            else:
                packets = (packet for key in move.chunks for packet in self._packets(key))
                found += (k for k, packet in enumerate(packets, start) if not is_repeat(packet, self.film.quality))
        return found

    def frames(self, beat: Entry, indices: Sequence[int], width: int) -> Iterator[Pixels]:
        size = width, round(self.manifest.height * width / self.manifest.width)
        canvas, caption = shared_canvas(size), self.film.beat(beat.id).unshown
        for start, move in self._moves(beat):
            wanted = [index - start for index in indices if start <= index < start + move.frames]
            if isinstance(move, DrawnFrames):
                yield from decoded((packet for key in move.chunks for packet in self._packets(key)), wanted, size)
                continue
            for index in wanted:
                canvas.paint(marks(move.cast(index) + caption))
                yield canvas.pixels

    def written(self, beat: Entry) -> list[str]:
        return written(self.film, self.film.beat(beat.id))

    def description(self, beat: Entry) -> str:
        return description(self.film, self.film.beat(beat.id))

    def pages(self) -> bytes:
        return pages(self.film, (whole(self.film, beat, captioned=True) for beat in self.film.beats))

    def _moves(self, beat: Entry) -> Iterator[tuple[int, Move | DrawnFrames]]:
        """Each after the number of its first frame."""
        moves = self.film.beat(beat.id).moves
        return zip(accumulate((move.frames for move in moves), initial=0), moves, strict=False)

    def _frames(self, beats: Sequence[Entry], stream: Stream) -> Iterator[Timed]:
        fps = self.film.quality.fps
        chunks = (self._packets(key) for beat in beats for key in self.keys[beat.id])
        for frame, (index, data) in enumerate(packet for chunk in chunks for packet in enumerate(chunk)):
            yield _timed(data, stream, fps, frame, 1, key=index == 0)

    def _sound(self, beats: Sequence[Entry], stream: Stream) -> Iterator[Timed]:
        """Exactly as long as the picture."""
        fps, starts = self.film.quality.fps, list(accumulate((beat.frames for beat in beats), initial=0))
        sounds = (
            (frame / fps + start, sound)
            for frame, beat in zip(starts, beats, strict=False)
            for start, sound in (self._speech.get(beat.id) or Speech()).sounds
        )
        end = starts[-1] * aac.RATE // fps
        for sample, data in zip(range(0, end, aac.BLOCK), aac.track(sounds, end / aac.RATE), strict=False):
            yield _timed(data, stream, aac.RATE, sample, min(aac.BLOCK, end - sample), key=True)

    def _packets(self, key: str) -> list[bytes]:
        if key in self._chunks:  # another render may have trimmed it from the cache since it was checked
            return self._store.get(key) or encode(self._chunks[key])
        if not (packets := self._drawn and self._drawn.get(key)):
            raise RenderError("The temporary video of what Manim drew has gone. Render again.")
        return packets


def _timed(data: bytes, stream: Stream, rate: int, start: int, length: int, *, key: bool) -> Timed:
    packet: av.Packet[Stream] = av.Packet(data)
    packet.stream, packet.time_base, packet.is_keyframe = stream, _tick(rate), key
    packet.pts, packet.dts, packet.duration = start, start, length
    return start / rate, packet


def _entry(beat: Beat) -> Entry:
    lines = beat.speech.lines if beat.speech else None
    words = beat.caption, beat.notes, beat.starts_slide, beat.script, joined(line.text for line in lines or ()), lines
    return Entry(beat.id, beat.scene, beat.chapter, beat.frames, *words, beat.question, beat.resting)


def _chapters(beats: Sequence[Entry], tick: Fraction) -> list[Chapter]:
    chapters: list[Chapter] = []
    start = 0
    for (_, title), scene in groupby(beats, lambda beat: (beat.scene, beat.chapter)):
        end = start + sum(beat.frames for beat in scene)
        chapters.append(
            {"id": len(chapters), "start": start, "end": end, "time_base": tick, "metadata": {"title": title}}
        )
        start = end
    return chapters
