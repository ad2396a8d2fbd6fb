"""Settings as TOML text, and a draft written into the text of its file, whose comments and order stay."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import tomlkit
from tomlkit.container import Container
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Comment, Item, Table

from seqbayes.errors import LectureError
from seqbayes.lecture.files import parse_toml
from seqbayes.lecture.settings.draft import Draft
from seqbayes.lecture.settings.keys import Layer, flatten, names_in, nest

_MARKED = re.compile(r"\0(\d+)\0([^\0]*)\0\n")


def inline(value: Any) -> Item:
    """A value on one line, where tomlkit would give a table a heading of its own."""
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: inline(inner) for key, inner in value.items()})
        return table
    if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable():
        return tomlkit.string(value, literal=True)
    item: Item = tomlkit.item([inline(inner) for inner in value] if isinstance(value, list | tuple) else value)
    return item


def pairs(table: Mapping[str, Any]) -> Iterator[str]:
    return (f"{tomlkit.key(key).as_string()} = {_laid_out(value)}" for key, value in table.items())


def _laid_out(value: Any) -> str:
    """A long list has a line for each item."""
    if not isinstance(value, list):
        return inline(value).as_string()
    items = [str(item) if _are_numbers(item) else inline(item).as_string() for item in value]  # tomlkit is slow
    text = f"[{', '.join(items)}]"
    return text if len(text) <= 100 else "[\n" + "".join(f"    {item},\n" for item in items) + "]"


def _are_numbers(value: object) -> bool:
    return isinstance(value, list) and all(type(item) in (int, float) for item in value)


def fresh(draft: Draft) -> str:
    return tomlkit.dumps(draft.table)


def patched(text: str, draft: Draft) -> str:
    """The text, changed only where the draft differs from it."""
    with suppress(TOMLKitError, ValueError):
        changed = _Patch(text.replace("\r\n", "\n").removesuffix("\n") + "\n", draft).text
        if Draft.of(parse_toml(changed)) == draft:
            return changed.replace("\n", "\r\n") if "\r\n" in text else changed
    raise LectureError("These changes do not fit the file as it is laid out.")


class _Line(NamedTuple):
    """An entry, a comment or a table's heading."""

    under: str  # the heading, as the start of a dotted key
    key: str
    item: Item


def _lines(container: Container, under: str = "", prefix: str = "") -> Iterator[_Line]:
    for name, item in container.body:
        if name is None:
            yield from [_Line(under, "", item)] if isinstance(item, Comment) else ()
        elif isinstance(item, Table):
            inner = f"{prefix}{name.key}."
            yield from () if item.is_super_table() else [_Line(inner, "", item)]
            yield from _lines(item.value, under if item.is_super_table() else inner, inner)
        else:
            yield _Line(under, prefix + name.key, item)


def _leaves(layer: Layer) -> Layer:
    """With each condition of `data.where` on its own."""
    where = {f"data.where.{column}": value for column, value in layer.get("data.where", {}).items()}
    return {key: value for key, value in layer.items() if key != "data.where"} | where


def _nested(layer: Layer, prefix: str) -> dict[str, Any]:
    return nest(layer, partial(_names_after, prefix))


def _names_after(prefix: str, key: str) -> list[str]:
    names = names_in(key)
    while len(".".join(names)) > len(key) - len(prefix):
        names = [*names[0].split(".", 1)[1:], *names[1:]]
    return names


class _Patch:
    """tomlkit finds each entry and keeps all else as it is. It would put a new one under the next table's comments.

    So an entry that is to change, or be followed by others, is marked, and then edited as text.
    """

    def __init__(self, text: str, draft: Draft) -> None:
        old, document = Draft.of(parse_toml(text)), tomlkit.parse(text)
        self._items: dict[int, Item] = {}
        self._values: dict[int, Any] = {}  # None for an entry that goes
        self._after: dict[int, list[str]] = defaultdict(list)
        self._opening: list[str] = []
        self._change(document, old.top, draft.top, at_top=True)
        scenes = document.get("scene")
        if isinstance(scenes, AoT):
            self._change_each(scenes, old.scenes, draft.scenes)
        elif old.scenes != draft.scenes:
            self._values[self._marked(document["scene"])] = draft.table["scene"]
        self.text = "".join(f"{line}\n" for line in self._opening) + _MARKED.sub(self._edited, document.as_string())

    def _change_each(self, tables: AoT, before: tuple[Layer, ...], after: tuple[Layer, ...]) -> None:
        for table, old, new in zip(tables, before, after, strict=True):
            self._change(table.value, old, new)

    def _change(self, container: Container, before: Layer, after: Layer, *, at_top: bool = False) -> None:
        lines, before, after = list(_lines(container)), _leaves(before), _leaves(after)
        unplaced = {key: value for key, value in after.items() if key not in before}
        for _, key, item in lines:
            old, new = ({k: v for k, v in layer.items() if f"{k}.".startswith(f"{key}.")} for layer in (before, after))
            unplaced = {k: value for k, value in unplaced.items() if k not in new}
            if old == new:
                continue
            if isinstance(item, AoT):
                self._change_each(item, *(tuple(map(flatten, layer.get(key, ()))) for layer in (old, new)))
            else:
                self._values[self._marked(item)] = new[key] if key in new else _nested(new, f"{key}.") or None
        self._add(lines, unplaced, at_top=at_top)

    def _add(self, lines: list[_Line], new: Layer, *, at_top: bool) -> None:
        """Each after the comment that shows it as an example, or else after the last entry of its table."""
        groups: dict[tuple[str, str], Layer] = defaultdict(dict)
        for key, value in new.items():
            under = max((line.under for line in lines if key.startswith(line.under)), key=len, default="")
            groups[under, _names_after(under, key)[0]][key] = value
        sections = []
        for (under, name), layer in groups.items():
            own, table = [line for line in lines if line.under == under], _nested(layer, under)
            if any(f"{line.key or line.under}".startswith(f"{under}{name}.") for line in lines):
                texts = [
                    f"{tomlkit.key(_names_after(under, k)).as_string()} = {_laid_out(v)}" for k, v in layer.items()
                ]
            elif at_top and not under and isinstance(table[name], dict):
                sections += ["", f"[{name}]", *pairs(table[name])]
                continue
            else:
                texts = list(pairs(table))
            shown = f"# {tomlkit.key(name).as_string()} = "
            examples = [
                line for line in own if isinstance(line.item, Comment) and line.item.trivia.comment.startswith(shown)
            ]
            self._following(examples[:1] or _entries(own)).extend(texts)
        if sections:
            ends = [line for line in lines if not line.under and (line.key or id(line.item) in self._after)]
            self._following([line for line in ends if not isinstance(line.item, AoT)]).extend(sections)

    def _following(self, lines: list[_Line]) -> list[str]:
        """The new text after the last of these lines."""
        return self._after[self._marked(lines[-1].item)] if lines else self._opening

    def _marked(self, item: Item) -> int:
        if (number := id(item)) not in self._items:
            self._items[number] = item
            item.trivia.indent, item.trivia.trail = f"\0{number}\0{item.trivia.indent}", "\0\n"
        return number

    def _edited(self, found: re.Match[str]) -> str:
        """An entry whose comments would be lost stays, as a comment."""
        number, text = int(found[1]), f"{found[2]}\n"
        if number in self._values:
            item, value = self._items[number], self._values[number]
            old, remark = item.as_string(), item.trivia.comment_ws + item.trivia.comment + "\n"
            is_remarked = ("\n" in old and "#" in old) or (value is None and item.trivia.comment)
            new = "" if value is None else text.removesuffix(old + remark) + _laid_out(value) + remark
            text = textwrap.indent(text, "# ") * bool(is_remarked) + new
        return text + "".join(f"{line}\n" for line in self._after[number])


def _entries(lines: list[_Line]) -> list[_Line]:
    """With the heading, so that there is a last line even if there is no entry."""
    return [line for line in lines if not isinstance(line.item, Comment | AoT)]
