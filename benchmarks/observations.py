"""Only those beats of `update` that the baselines also draw: a point arrives, its band appears, the belief moves."""

from seqbayes.scenes.update import Update


class Observations(Update):
    scene_name = "observations"  # which has no captions

    def beat(self, step: str, number: int | None = None, /, **_: object) -> None:
        if step in ("observe", "batch"):
            super().beat(step, number)
        else:
            self.next_section(step, skip_animations=True)
