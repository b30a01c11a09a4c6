"""Find pairs of submissions that share what few others have. It is evidence, and never a verdict.

These functions are short, so honest work looks alike. A feature therefore weighs less the more
submissions have it, and little if the reference has it too.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import combinations, pairwise
from math import log
from typing import NamedTuple

RARE = 10  # a feature of more submissions than this does not by itself make a pair worth a look
IN_REFERENCE, ODD_BUG = 0.25, 5  # what such features count for
# A pair is shown if this share of the smaller one's weight is in both, and is worth this many
# features that only those two have: in the whole homework, or in some of its exercises.
WHOLE_SHARE, WHOLE_WEIGHT = 0.5, 15
PART_SHARE, PART_WEIGHT = 0.85, 20


class Work(NamedTuple):
    features: Mapping[str, Collection[int]]  # by exercise
    bugs: Mapping[str, str] = {}  # by exercise, the behaviour of a bug that has no name
    is_earlier: bool = False


class Pair(NamedTuple):
    one: str
    other: str
    share: float
    weight: float
    exercises: list[str]  # that are nearly the same
    same_bugs: list[str]


def similar_pairs(works: Mapping[str, Work], reference: Collection[int]) -> list[Pair]:
    """The most alike first."""
    whole = {label: frozenset().union(*work.features.values()) for label, work in works.items()}
    copies: dict[frozenset[int], list[str]] = defaultdict(list)
    for label, features in whole.items():
        copies[features].append(label)
    # Exact copies count once, or a large ring would make its own code look common.
    owners: dict[int, list[str]] = defaultdict(list)
    for features, labels in copies.items():
        for feature in features:
            owners[feature].append(labels[0])
    size = len(copies) + RARE
    weights = {}
    for feature, labels in owners.items():
        rarity = log(size / max(len(labels), 2)) / log(size / 2)
        weights[feature] = rarity * (IN_REFERENCE if feature in reference else 1)
    shared = Counter(
        pair
        for labels in owners.values()
        if len(labels) <= RARE
        for pair in combinations(labels, 2)
    )
    suspects = [pair for pair, count in shared.items() if count >= WHOLE_WEIGHT / 2]
    for labels in copies.values():
        suspects += combinations(labels, 2) if len(labels) <= RARE else pairwise(labels)
    bugs = Counter(bug for work in works.values() for bug in work.bugs.items())

    def compare(ours: Collection[int], theirs: Collection[int]) -> tuple[float, float]:
        own, other, both = (
            sum(map(weights.__getitem__, one)) for one in (ours, theirs, {*ours} & {*theirs})
        )
        return both / (min(own, other) or 1), both

    pairs = []
    for one, other in suspects:
        ours, theirs = works[one], works[other]
        odd = [e for e, bug in ours.bugs.items() if theirs.bugs.get(e) == bug and bugs[e, bug] <= 3]
        alike = [
            e
            for e, own in ours.features.items()
            if compare(own, theirs.features.get(e, ()))[0] >= PART_SHARE
        ]
        common = {f for e in alike for f in {*ours.features[e]} & {*theirs.features[e]}}
        share, weight = compare(whole[one], whole[other])
        extra = ODD_BUG * len(odd)
        in_part = compare(common, common)[1] + ODD_BUG * len({*odd} & {*alike}) >= PART_WEIGHT
        in_whole = share >= WHOLE_SHARE and weight + extra >= WHOLE_WEIGHT
        if (in_part or in_whole) and not (ours.is_earlier and theirs.is_earlier):
            pairs.append(Pair(one, other, share, weight + extra, alike, odd))
    return sorted(
        pairs, key=lambda pair: (-round(pair.share, 2), -pair.weight, pair.one, pair.other)
    )
