"""The questions that a new index answers better or worse than an old one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from search.evaluation.recall import Question
from search.evaluation.report import Examiner


@dataclass
class Shift:
    id: str
    query: str
    # The recall or, of one that moved, the place of the excerpt that answers it.
    old: float
    new: float
    # Why the new index misses, where it does.
    why: str = ""


@dataclass
class Shifts:
    budget: int
    better: list[Shift] = field(default_factory=list)
    worse: list[Shift] = field(default_factory=list)
    # As complete as before, but higher or lower in the answer.
    moved: list[Shift] = field(default_factory=list)
    same: int = 0

    def lines(self) -> Iterator[str]:
        counts = f"{len(self.better)} better, {len(self.worse)} worse, {len(self.moved)} moved"
        yield f"questions at budget {self.budget}: {counts}, {self.same} the same"
        for how, shifts in (("better", self.better), ("worse", self.worse)):
            for each in shifts:
                yield f"  {how} {each.id} ({each.old:.2f} to {each.new:.2f}): {each.query!r}"
                yield from [f"    {each.why}"] if each.why else []
        for each in self.moved:
            yield f"  moved {each.id} (excerpt {each.old} to {each.new}): {each.query!r}"


def compare(old: Examiner, new: Examiner, questions: Sequence[Question], budget: int) -> Shifts:
    shifts = Shifts(budget)
    for question in questions:
        before, after = old.attempt(question, budget), new.attempt(question, budget)
        if before.recall != after.recall:
            why = new.miss(after).why if after.recall < 1 else ""
            listed = shifts.better if after.recall > before.recall else shifts.worse
            listed.append(Shift(question.id, question.query, before.recall, after.recall, why))
        elif before.place and after.place and before.place != after.place:
            shifts.moved.append(Shift(question.id, question.query, before.place, after.place))
        else:
            shifts.same += 1
    return shifts
