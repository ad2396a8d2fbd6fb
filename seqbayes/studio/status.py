"""What a page is told of the lecture: its file, its timeline, the form's values, and any fault or remark."""

import os

from seqbayes.lecture.data.columns import WHICH_COLUMNS
from seqbayes.studio import folder, form
from seqbayes.studio.editor import Editor
from seqbayes.studio.previews import Previews
from seqbayes.studio.tab import Tab

_OLD = "This file is in format 1. Saving writes it in format 2, with the same numbers."
_VARIANTS = "What this scene's variants state, in the file or by default, overrides these settings."
_UNSPOKEN = "The voice replaces the captions. It is not heard here, and takes no time until a render has spoken it."


class Status:
    def __init__(self, editor: Editor, previews: Previews) -> None:
        self._editor, self._previews = editor, previews
        self.look_again()

    def look_again(self) -> None:
        """At the folder."""
        self._files = folder.data_files(self._editor.folder)
        self.forget()

    def forget(self) -> None:
        """The forms, since the lecture has changed."""
        self._forms: dict[int | None, dict[str, object]] = {}

    @property
    def awaits_columns(self) -> bool:
        return WHICH_COLUMNS in (self._previews.latest.fault or "")

    def brief(self, message: str) -> str:
        """With paths that start from the lecture's folder."""
        return message.replace(f"{self._editor.folder}{os.sep}", "")

    def of(self, tab: Tab) -> dict[str, object]:
        problem = self._previews.problem(tab)  # first, since it may bring a fault to light
        good, proven = self._previews.good, self._previews.proven
        remarks = [*(problem.messages if problem else ()), *(proven.film.messages if proven and proven.film else ())]
        remarks += [_OLD] * self._editor.is_old + [_VARIANTS] * bool(problem and problem.variants)
        remarks += [_UNSPOKEN] * bool(problem and problem.settings.narrate)
        draft, number = self._editor.draft, tab.among(self._editor.entries).number
        if number not in self._forms:
            self._forms[number] = {
                "values": form.values(draft, number),
                "in_use": form.in_use(problem) if problem else {},
                "columns": form.columns(draft.in_force(number), self._editor.folder),
                "files": self._files,
            }
        return {
            "file": self._editor.state,
            "colors": good and good.lecture.problem.colors,
            "aspect": good and good.frame.width / good.frame.height,
            "outline": proven.outline if proven else [],
            "outdated": self._previews.unfinished,
            "form": self._forms[number],
            "fault": self._fault(number),
            "remarks": [*dict.fromkeys(map(self.brief, remarks))],
        }

    def _fault(self, number: int | None) -> dict[str, object] | None:
        if not (fault := self._previews.latest.fault):
            return None
        stated, text = self._editor.draft.in_force(number), self.brief(fault)
        if self.awaits_columns:
            key = "data.t" if "data.x" in stated else "data.x"
            return {"key": key, "text": "Choose the columns for x and t.", "mild": True}
        return {"key": form.blamed(text, self._editor.now.key, stated), "text": text}
