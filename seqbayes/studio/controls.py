"""What a page can ask of the live view."""

from math import isfinite

from seqbayes.errors import LectureError
from seqbayes.studio.live import Live


def obey(live: Live, action: object) -> None:
    match action:
        case {"act": "point", "at": None}:
            live.point(None)
        case {"act": "point", "at": at}:
            live.point(_pair(at))
        case {"act": "press", "at": at}:
            live.point(_pair(at))
            live.press()
        case {"act": "release"}:
            live.release()
        case {"act": "nudge", "by": by}:
            live.nudge(*_pair(by))
        case {"act": "choose", "step": int(step)}:
            live.choose_next(step)
        case {"act": "drop"}:
            live.choose(None)
        case {"act": "remove", "pointed": bool(pointed)}:
            live.remove(pointed_at=pointed)
        case {"act": "restart", "empty": bool(empty)}:
            live.start_again(empty=empty)
        case {"act": "undo"}:
            live.undo()
        case {"act": "shadow", "on": bool(on)}:
            live.shadow = on
        case {"act": "tune", "precision": precision}:
            live.tune(_number(precision), live.noise_sd)
        case {"act": "tune", "noise": noise}:
            live.tune(live.precision, _number(noise))
        case _:
            raise LectureError("The live view does not know that request.")


def _pair(value: object) -> tuple[float, float]:
    first, second = value if isinstance(value, list) and len(value) == 2 else (None, None)
    return _number(first), _number(second)


def _number(value: object) -> float:
    if not (isinstance(value, int | float) and isfinite(value)):
        raise LectureError("That is not a number.")
    return float(value)
