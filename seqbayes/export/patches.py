"""The frames of a GIF, each a patch over what is already shown."""

from collections.abc import Iterable, Iterator

from PIL import GifImagePlugin, Image, ImageChops

TILE = 8
NOISE = 8  # a tile whose pixels all differ by less than this has not changed
CLEAR = 255  # the transparent index, which a palette must leave free
SHORTEST, LONGEST = 2, 65_535  # delays in hundredths of a second; browsers stretch a shorter one to ten


def changed_tiles(before: Image.Image, after: Image.Image) -> Image.Image:
    """A mask of whole tiles: unbroken runs compress far better than the changed pixels alone would."""
    levels = [0] * NOISE + [255] * (256 - NOISE)
    tiles = ImageChops.difference(before, after).point(levels * 3).convert("L").reduce(TILE)
    mask = tiles.point([0] + [255] * 255).resize((tiles.width * TILE, tiles.height * TILE), Image.Resampling.NEAREST)
    return mask.crop((0, 0, *after.size))


def patch(picture: Image.Image, mask: Image.Image, palette: Image.Image, delay: int) -> bytes:
    """One GIF frame: the picture where the mask is set, without dithering, shown for `delay` hundredths."""
    box = mask.getbbox() or (0, 0, 1, 1)
    indices = Image.new("P", (box[2] - box[0], box[3] - box[1]), CLEAR)
    indices.paste(picture.crop(box).quantize(palette=palette, dither=Image.Dither.NONE), mask=mask.crop(box))
    duration = 10 * min(max(delay, SHORTEST), LONGEST)
    return b"".join(GifImagePlugin.getdata(indices, box[:2], duration=duration, transparency=CLEAR, disposal=1))


def encode(pictures: Iterable[tuple[int, Image.Image]], end: int, palette: Image.Image) -> Iterator[bytes]:
    """A looping GIF, piece by piece, from pictures with their times. Times are in hundredths of a second."""
    pictures = iter(pictures)
    since, first = next(pictures)
    shown, mask = first.copy(), Image.new("L", first.size, 255)
    screen = Image.new("P", first.size)
    screen.putpalette(bytes(palette.getpalette() or []).ljust(768, b"\0"))
    yield from GifImagePlugin.getheader(screen, info={"loop": 0})[0]
    for time, picture in pictures:
        changes = changed_tiles(shown, picture)
        if not changes.getbbox():
            continue
        if time - since < SHORTEST:
            mask = ImageChops.lighter(mask, changes)
        else:
            yield patch(shown, mask, palette, time - since)
            since, mask = time, changes
        shown.paste(picture, mask=changes)
    yield patch(shown, mask, palette, end - since)
    yield b";"
