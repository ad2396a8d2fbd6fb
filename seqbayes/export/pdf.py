"""One lossless page a beat, showing its last frame.

A page a slide would lose whatever comes and goes within a slide, such as a line of the proof.
"""

import io
import zlib
from pathlib import Path

from pikepdf import Dictionary, Name, OutlineItem, Pdf
from PIL.Image import Image

from seqbayes.export.manifest import Manifest, RenderedFilm
from seqbayes.export.stills import compressed
from seqbayes.export.text import one_line

PAGE_WIDTH = 160 / 25.4 * 72  # Beamer's 16:9 page, in points


def write(film: RenderedFilm, folder: Path) -> None:
    manifest = film.manifest
    file = io.BytesIO()  # qpdf aborts the whole process if a write of its own meets a full disk
    with Pdf.new() as pdf:
        for pixels in compressed(map(film.last_frame, manifest.beats), _deflate):
            _add_page(pdf, pixels, manifest)
        _add_bookmarks(pdf, manifest)
        pdf.docinfo.Title = one_line(manifest.title)
        pdf.Root.Lang = manifest.language
        pdf.save(file, min_version="1.4", deterministic_id=True)
    (folder / "lecture.pdf").write_bytes(file.getbuffer())


def _deflate(image: Image) -> bytes:
    return zlib.compress(image.tobytes(), 3)


def _add_page(pdf: Pdf, pixels: bytes, manifest: Manifest) -> None:
    height = PAGE_WIDTH * manifest.height / manifest.width
    frame = pdf.make_stream(
        pixels,
        Type=Name.XObject,
        Subtype=Name.Image,
        Width=manifest.width,
        Height=manifest.height,
        ColorSpace=Name.DeviceRGB,
        BitsPerComponent=8,
        Filter=Name.FlateDecode,
    )
    page = pdf.add_blank_page(page_size=(PAGE_WIDTH, height))
    page.obj.Resources = Dictionary(XObject=Dictionary(Frame=frame))
    page.obj.Contents = pdf.make_stream(f"{PAGE_WIDTH:f} 0 0 {height:f} 0 0 cm /Frame Do".encode())


def _add_bookmarks(pdf: Pdf, manifest: Manifest) -> None:
    """A bookmark for each scene, and under it one for each page, with the number that Beamer needs."""
    chapters: dict[str, OutlineItem] = {}
    for page, beat in enumerate(manifest.beats):
        chapter = chapters.setdefault(beat.scene, OutlineItem(one_line(beat.chapter), page))
        chapter.children.append(OutlineItem(f"{page + 1}. {one_line(beat.caption) or beat.id}", page))
    with pdf.open_outline() as outline:
        outline.root.extend(chapters.values())
