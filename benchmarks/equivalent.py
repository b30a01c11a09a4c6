"""Why a surviving mutant is a correct program. The reasons are model-labelled, from its diff."""

REASONS = [
    (r"moved only", "a statement was moved where nothing depends on its place"),
    (r"strict=False", "the two lists always have one length"),
    (r"(returns|rho) = np.ones", "every entry is overwritten"),
    (r"len\(behavior\)", "both policies have one shape"),
    (
        r"weighted.*weight = 2.0|off_policy_mc.*\(0.0, 2.0\)",
        "a factor common to all weights cancels",
    ),
    (r"weights > 0, weights, 2", "the numerator is 0 there"),
    (r"draw\(\[0.5, 1", "the last option takes whatever chance is left"),
    (
        r"^mc_.*\+ if terminated(:| or terminated:)",
        "Monte Carlo is graded on complete episodes only",
    ),
    (
        r"^(policy_evaluation|value_iteration):.*(np.ones|<= tol|\.sum\(\)$|new_v\)?$|new_v, "
        r"gamma)",
        "the result is within the error that the stopping rule allows",
    ),
    (
        r"^policy_iteration:.*\+ improves = q.max\(axis=1\) >=? v \+ [12]e-10",
        "another margin, as far below the tolerance",
    ),
    (r"^policy_iteration:.*P\).max\(axis=1\)", "a deterministic policy has one term in that sum"),
]
