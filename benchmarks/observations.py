"""Only those beats of `update` that the baselines also draw: a point arrives, its band appears, the belief moves."""

from seqbayes.scenes.update import UpdateScript

from seqbayes.stage.scene import LectureScene


class ObservationsScript(UpdateScript):
    def write(self) -> None:
        super().write()
        self.beats = [beat for beat in self.beats if ".observe-" in beat.id or ".batch-" in beat.id]


class Observations(LectureScene):
    script = ObservationsScript
