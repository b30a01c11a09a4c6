"""Account for a failure by known mistakes, by a repair, or by some of each."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from autograder.diagnosis.acting import exact_only, is_mended
from autograder.diagnosis.closeness import closeness, is_idle, is_telling
from autograder.diagnosis.combining import Combiner
from autograder.diagnosis.habits import habits_in
from autograder.diagnosis.naming import Names, fits, named, partly_named
from autograder.diagnosis.repair import ideas
from autograder.diagnosis.repair.bench import MODEST, Bench
from autograder.diagnosis.repair.listing import Edit, Listing, applied
from autograder.diagnosis.repair.partial import surely_useful
from autograder.diagnosis.repair.search import Attempt, Search
from autograder.judge.exam import Exam
from autograder.model.evidence import Evidence, Finding, Trial
from autograder.model.homework import CONVERGENCE
from autograder.model.mistakes import Hint
from autograder.model.results import FAIL, PASS
from autograder.reference.oracle import REFERENCE

MOST_EDITS, PROBES, MANY_CASES = 3, 20, 4
# The budgets of a search, in the unit of bench.py. A mistake that has a name needs only a place.
EFFORT, EFFORT_TO_LOCATE, EFFORT_BESIDE = 4_500_000, 1_200_000, 2_000_000


class Causes(NamedTuple):
    hints: tuple[Hint, ...] = ()
    edits: tuple[Edit, ...] = ()  # that are sure to be at a bug
    bugs: int = 0
    minor_bugs: int = 0
    explained: bool = False
    repaired: Listing = ()  # the code after the edits, if it then passes every check
    program: str = ""  # the known mistake to show a case of
    nearest: Sequence[Trial] = ()  # the small cases, as the code does them with those bugs gone
    nearer: Sequence[Sequence[Trial]] = ()  # and after edits that help, but may be at no bug
    twin: tuple[Listing, str] | None = None  # edited code, and the program that it behaves like
    also: str = ""  # what else was seen, of a bug that has neither a name nor a place


class Inquiry:
    """Finds the causes of one failure. `small` are the code's replies to the small cases.

    A `bench` runs edited code. Without one, mistakes are named and nothing is edited.
    """

    def __init__(
        self, exam: Exam, evidence: Evidence, small: Sequence[Trial], bench: Bench | None
    ) -> None:
        self.exam, self.evidence, self.small, self.bench = exam, evidence, small, bench
        self.seen = evidence if evidence.answered else _with_small_cases(exam, evidence, small)
        self.singles = list(exam.oracle.hints(exam.exercise))

    def causes(self, listing: Listing) -> Causes:
        names = named(self.exam, self.seen)
        if self.bench and listing and not is_another_algorithm(names.hints):
            habits = habits_in(self.exam, self.evidence, self.bench, listing, bool(names.needed))
            if habits and (causes := self._beside(habits, listing, names)):
                return causes
            self.bench.load(listing)
        return self.account(listing, names)

    def _beside(self, habits: list[Edit], listing: Listing, names: Names) -> Causes | None:
        """Take out the caps and decays that habits.py found, and account for what is left."""
        plain = applied(listing, habits)
        assert plain and self.bench
        exam, evidence = self.sit(plain)
        if evidence.accidents > self.evidence.accidents:
            return None  # the cap was all that ended a loop, so it is a part of that bug
        rest = Causes(names.hints, explained=True, repaired=plain, program=names.program)
        if evidence.failed:
            small = [t._replace(reply=self.bench.once(t.call, MODEST)[0]) for t in self.small]
            inquiry = type(self)(exam, evidence, small, self.bench)
            rest = inquiry.account(plain, named(exam, evidence))
        if is_another_algorithm(rest.hints):
            return rest
        minor = _count_minor(habits)
        return rest._replace(
            edits=(*habits, *rest.edits),
            bugs=rest.bugs + len(habits) - minor,
            minor_bugs=rest.minor_bugs + minor,
        )

    @property
    def probes(self) -> list[Trial]:
        """An even sample of the small cases, to guide a search."""
        probes = [self.small[i * len(self.small) // PROBES] for i in range(PROBES) if self.small]
        return list({id(probe): probe for probe in probes}.values())

    def account(self, listing: Listing, names: Names, effort: int = EFFORT) -> Causes:
        """`names` is the single mistake that explains it, if there is one."""
        combiner = None
        if not names.needed:
            combiner = Combiner(self.exam, self.evidence, self.small)
            names = combiner.step_by_step()
        if not self.bench or not listing or is_another_algorithm(names.hints):
            return self._by_names(names, listing) or self._in_part(listing)
        is_known = None if names.needed == 1 else self._is_known
        search = Search(self.exam, self.evidence, self.bench, self.probes, is_known)
        # More than one edit could supply the work that an idle loop leaves out.
        most = 1 if is_idle(self.exam, self.small) else MOST_EDITS
        if names.needed:
            effort = min(EFFORT_TO_LOCATE * names.needed, effort)
        if repair := search.run(listing, most, effort):
            return self._by_repair(search, listing, repair, names)
        if causes := self._by_names(names, listing) or self._by_edits_and_names(search.attempts):
            return causes
        self.bench.load(listing)  # naming may ask the code more, and it must be the student's
        pair = combiner.every_pair() if combiner else Names()
        causes = self._by_names(pair, listing)
        if not causes and combiner and most > 1 and (mistake := combiner.likeliest()):
            causes = self._towards(mistake, listing)
            self.bench.load(listing)
        return causes or self._in_part(listing, search.attempts)

    def _towards(self, mistake: str, listing: Listing) -> Causes | None:
        """Look for the other bugs alone, with the known mistake in place of the reference."""
        assert self.bench
        self.bench.load(listing)
        exam = exact_only(self.exam.on(self.bench).against(mistake))
        evidence = exam.sit()
        search = Search(exam, evidence, self.bench, self.probes)
        found = search.run(listing, MOST_EDITS - 1, EFFORT_BESIDE) if evidence.failed else None
        if not found:
            return None
        names = self._if_in_original(named(*self.sit(found.listing), wary=True), found.edits)
        minor = _count_minor(found.edits)
        bugs, twin = 1 + len(found.edits) - minor, (found.listing, mistake)
        return Causes(names.hints, found.edits, bugs, minor, True, program=mistake, twin=twin)

    def _is_known(self, trials: Sequence[Trial]) -> bool:
        wrong = [trial for trial in trials if self.exam.is_right(trial) is False]
        ordered = [*wrong[::-1], *trials]
        return bool(wrong) and any(fits(self.exam, one, ordered) for one in self.singles)

    def sit(self, listing: Listing) -> tuple[Exam, Evidence]:
        assert self.bench
        self.bench.load(listing)
        exam = self.exam.on(self.bench)
        return exam, exam.sit(skip=[CONVERGENCE])

    def _by_names(self, names: Names, listing: Listing) -> Causes | None:
        if not names.needed:
            return None
        # Only results show that the rest of the algorithm is there.
        if not self.seen.answered:
            return Causes(names.hints, program=names.program)
        twin = listing, names.program
        return Causes(names.hints, (), names.needed, 0, True, program=names.program, twin=twin)

    def _by_repair(self, search: Search, listing: Listing, repair: Attempt, names: Names) -> Causes:
        edits, mended = list(repair.edits), repair.listing
        # Leaving each line's edits out shows whether they are needed, and what that bug alone does.
        lines = {edit: (edit.part, edit.origin) for edit in edits}
        own: dict[object, tuple[Hint, ...]] = {}
        for line in dict.fromkeys(lines.values()):
            others = [edit for edit in edits if lines[edit] != line]
            if others and (rest := applied(listing, others)):
                exam, evidence = self.sit(rest)
                if not evidence.failed and not search.failure(rest):
                    edits, mended = others, rest
                elif names.needed != 1:
                    own[line] = self._if_in_original(named(exam, evidence), others, True).hints
        if names.needed > len(edits):  # one edit is a simpler account than two mistakes
            names = Names()
        found = (hint for edit in edits for hint in own.get(lines[edit], ()))
        hints = tuple(dict.fromkeys([*names.hints, *found]))
        # Edits with one name, or on one line, are one bug.
        groups = {own.get(lines[edit]) or lines[edit]: edit for edit in edits}
        count = names.needed or len(groups)
        minor = min(_count_minor(groups.values()), count)
        if minor == count and any(one.idea not in ideas.MINOR for one in groups.values()):
            minor -= 1  # a bug that also needs a real edit is not minor
        causes = Causes(hints, tuple(edits), count - minor, minor, True, mended, names.program)
        return causes._replace(twin=(mended, REFERENCE))

    def _if_in_original(self, names: Names, edits: Sequence[Edit], repairs: bool = False) -> Names:
        """Keep the names only if the student made those mistakes, and our edits did not.

        A mistake of the student's own does not spoil the cases that their code gets right.
        """
        verdicts = [(one, self.exam.is_right(one)) for one in self.small if names.hints]
        right = [trial for trial, is_right in verdicts if is_right]
        spoiled = sum(not fits(self.exam, names.program, [trial]) for trial in right)
        # It must also show as it is, or the edit may have turned another bug into this one.
        wrong = [
            trial for trial, is_right in verdicts if is_right is False and not trial.reply.fault
        ]
        shows = not wrong or any(self.exam.could_reply(names.program, trial) for trial in wrong)
        removed = any(edit.idea in (ideas.UNWANTED, ideas.EXTRA) for edit in edits)
        doubtful = (removed or not repairs) and not is_another_algorithm(names.hints)
        sure = spoiled <= len(right) // 10 and (shows or not doubtful)
        return names if sure else names._replace(hints=())

    def _by_edits_and_names(self, attempts: Sequence[Attempt]) -> Causes | None:
        """Edits after which only known mistakes are left."""
        ranked = sorted(attempts, key=lambda one: (not one.known, len(one.edits), -one.fitness))
        for attempt in [one for one in ranked if len(one.edits) < MOST_EDITS][:2]:
            exam, evidence = self.sit(attempt.listing)
            names = named(exam, evidence, wary=True)
            if not names.needed and len(attempt.edits) == 1:
                # With this much freedom the account holds, but its names are not sure.
                trials = list(attempt.trials.values())
                names = Combiner(exam, evidence, trials).step_by_step()
                kept = tuple(hint for hint in names.hints if hint.other_algorithm)
                names = names if attempt.sure else names._replace(hints=kept)
            if names.needed and evidence.answered:
                # An edit can also turn an unknown bug into a known one. Then it mends no case.
                minor = _count_minor(attempt.edits)
                bugs = names.needed + len(attempt.edits) - minor
                removes = any(edit.idea in ideas.REMOVING for edit in attempt.edits)
                doubtful = removes or is_another_algorithm(names.hints)
                # Any way out of an endless loop looks like a gain, even one that stops too soon.
                escapes = self.evidence.timed_out and not self.evidence.answered
                enough = self._gain(attempt)[0] >= (MANY_CASES if doubtful else 0)
                helps = self._mends(attempt) and enough and not escapes
                if helps and self._does_no_harm(attempt.trials.values()):
                    hints = self._if_in_original(names, attempt.edits).hints
                    twin = attempt.listing, names.program
                    return Causes(hints, attempt.edits, bugs, minor, True, twin=twin)
                if not is_another_algorithm(names.hints):
                    return Causes((), (), bugs, minor, True)
        return None

    def _gain(self, attempt: Attempt) -> tuple[int, int]:
        """How many cases it gets right that were wrong, and the other way round."""
        known = [*self.small, *(finding.wrong for finding in self.evidence.failed if finding.wrong)]
        before = {trial.case: trial for trial in known}
        pairs = [(before[one.case], one) for one in attempt.trials.values() if one.case in before]
        lost = [self.exam.is_right(old) and not self.exam.is_right(new) for old, new in pairs]
        return sum(is_mended(self.exam, *pair) for pair in pairs), sum(map(bool, lost))

    def _does_no_harm(self, trials: Iterable[Trial]) -> bool:
        """An edit at a bug seldom takes a result further from the right one. One that only turns
        the bug into a known mistake often does."""
        before = {id(trial.case): trial for trial in self.small}
        moves = [
            closeness(self.exam, trial) - closeness(self.exam, before[id(trial.case)])
            for trial in trials
            if id(trial.case) in before
            and trial.reply.events == before[id(trial.case)].reply.events
        ]
        return sum(move < -0.01 for move in moves) <= sum(move > 0.01 for move in moves) // 3

    def _mends(self, attempt: Attempt) -> bool:
        gained, lost = self._gain(attempt)
        return attempt.sure or (gained > 0 and not lost) or gained >= lost + MANY_CASES

    def _in_part(self, listing: Listing, attempts: Sequence[Attempt] = ()) -> Causes:
        """Something stays unexplained. A name, or a place, may be sure all the same."""
        names = self._one_failure_named() or partly_named(self.exam, self.small)
        ranked = sorted(attempts, key=lambda one: -one.fitness)
        edits: tuple[Edit, ...] = ()
        nearest, pool = self.small, [*self.small, *self.evidence.trials]
        for attempt in [one for one in ranked if len(one.edits) == 1][:1]:
            gained, lost = self._gain(attempt)
            sure = attempt.sure or (attempt.known and gained > lost == 0)
            sure = sure or gained >= 2 * lost + MANY_CASES
            edits = attempt.edits if sure else ()
            if edits or not self.evidence.answered:  # code that crashes shows nothing as it is
                nearest = list(attempt.trials.values())
        useful = self.bench and surely_useful(self.exam, self.bench, listing, attempts, pool)
        if useful and len(useful[0]) > len(edits):
            edits, nearest = useful
        if edits and is_idle(self.exam, nearest):
            edits = ()  # a constant is right in some cases too
        if edits and not names.hints:
            names = self._if_in_original(partly_named(self.exam, nearest), edits)
        nearer = [list(attempt.trials.values()) for attempt in ranked[:1]]
        bugs = int(bool(names.hints or edits or nearest is not self.small))
        return Causes(names.hints, edits, bugs, 0, False, (), names.program, nearest, nearer)

    def _one_failure_named(self) -> Names | None:
        """A mistake that explains one check in full, and most of the small cases."""
        first, *others = self.evidence.failed
        passed = [one for one in self.evidence.findings if one.status == PASS]
        wrong = (trial for trial in first.trials if self.exam.is_right(trial) is False)
        shown = others and sum(is_telling(self.exam, trial) for trial in wrong) >= MANY_CASES
        telling = [first] if shown else []
        # Counts are taken only once the first check passes, and say as much as many cases.
        for failure in (*telling, *(one for one in others if one.counts)):
            findings = (*passed, failure) if failure.counts else (failure, *passed)
            names = named(self.exam, self.evidence._replace(findings=findings), wary=True)
            fitting = [fits(self.exam, names.program, [one]) for one in self.small if names.hints]
            if sum(fitting) > 0.8 * len(self.small):
                return names
        return None


def _with_small_cases(exam: Exam, evidence: Evidence, small: Sequence[Trial]) -> Evidence:
    """Code that hung on its first case may still have answered these."""
    answered = tuple(trial for trial in small if not trial.reply.fault)
    wrong = next((trial for trial in answered if exam.is_right(trial) is False), None)
    if not (wrong and evidence.timed_out):
        return evidence
    finding = Finding(exam.exercise.core, FAIL, answered, wrong)
    return evidence._replace(findings=(*evidence.findings, finding), answered=True)


def _count_minor(edits: Iterable[Edit]) -> int:
    return sum(edit.idea in ideas.MINOR for edit in edits)


def is_another_algorithm(hints: Sequence[Hint]) -> bool:
    return any(hint.other_algorithm for hint in hints)
