"""Known mistakes in homework 5, and the reasons behind its answers."""

from autograder.authoring import FIRST, Edit, Mistake
from solutions.kinds import (
    ALPHA_FLIPPED,
    CUT_SHORT_AS_END,
    DISCOUNT_DROPPED,
    EPSILON_INVERTED,
    MAX_FROM_ZERO,
    MEAN_WITHOUT_GREEDY_SHARE,
    OLD_VALUE_KEPT,
    PAST_TERMINATION,
    STARTS_FROM_ZERO,
    instead,
)


def drawing_by(chance: str) -> Edit:
    """Draw action `i` of `n` with this chance, where `best` is the greedy one."""
    return {
        "chances = [epsilon / len(values)] * len(values)": "n = len(values)",
        "chances[argmax(values, rng)] += 1 - epsilon": "best = argmax(values, rng)",
        "draw(chances, rng)": f"draw([{chance} for i in range(n)], rng)",
    }


RESEEDS = Mistake(
    "reseeds with a constant",
    "Runs with different rng make the same random choices, as happens when a generator is seeded "
    "with a constant. Draw from `rng` as it is given.",
    {FIRST: "rng = np.random.default_rng(0)"},
)
EXPLORING = [
    EPSILON_INVERTED.written_as(drawing_by("(1 - epsilon) / n + epsilon * (i == best)")),
    MEAN_WITHOUT_GREEDY_SHARE.written_as(
        drawing_by("1 if n == 1 else 1 - epsilon if i == best else epsilon / (n - 1)")
    ),
    Mistake(
        "never explores",
        "It always takes the greedy action, whatever epsilon is.",
        drawing_by("i == best"),
    ),
    RESEEDS,
]
TRUNCATION_IGNORED = Mistake(
    "truncation ignored",
    "It plays on after the episode was truncated. Either flag ends it.",
    {"if terminated or truncated:": "if terminated:"},
)
PULL = "env.step(arm)"


def any_bandit(result: str) -> list[Mistake]:
    """The mistakes at the end of a run, in an exercise that returns `result`."""
    return [
        TRUNCATION_IGNORED,
        Mistake(
            "last pull not learned from",
            "It returns as soon as a flag is set. That pull has a reward too.",
            {PULL: f"{PULL}\n        if terminated or truncated: return {result}"},
        ),
    ]


BONUS = "c * np.sqrt(np.log(t) / counts)"
MEAN = "mean += (float(reward) - mean) / t"
ADVANTAGE = "advantage = float(reward) - (mean if baseline else 0.0)"
ALL_FALL, ONE_RISES = "h -= alpha * advantage * pi", "h[arm] += alpha * advantage"
GUESSES = "guesses = [sampler.beta(a[k], b[k], key=k) for k in range(len(a))]"
STORE = "self.seen.setdefault(state, {})[action] = reward, next_state, terminated"
PICK_STATE = "state = sampler.choice(list(self.seen))"
PICK_ACTION = "action = sampler.choice(list(self.seen[state]))"
LEARN = "update(state, action, float(reward), next_state, terminated)"
RECORD = "model.record(state, action, float(reward), next_state, terminated)"
PLAN = "update(s, a, r, s2, terminal)"
CHOOSE = "action = choose(q[state], epsilon, rng)"
FUTURE = "0.0 if terminal else max(q[s2].tolist())"

MODELLING = [
    Mistake(
        "first outcome kept",
        "The model keeps the first step that it saw for a pair. The latest replaces it, so that "
        "the model can follow a world that changes.",
        {
            STORE: (
                "self.seen.setdefault(state, {})"
                ".setdefault(action, (reward, next_state, terminated))"
            )
        },
    ),
    Mistake(
        "pairs drawn in one go",
        "It makes one choice among all the pairs. As in the book, choose a state first, and then "
        "one of the actions taken there.",
        {
            PICK_STATE: "pairs = [(s, a) for s in self.seen for a in self.seen[s]]",
            PICK_ACTION: "state, action = sampler.choice(pairs)",
        },
    ),
    Mistake(
        "states listed once for each visit",
        "A state that was visited more often is sampled more often. List each state once.",
        {
            "= {}\n": "= {}\n        self.visits = []\n",
            STORE: f"{STORE}; self.visits.append(state)",
            PICK_STATE: "state = sampler.choice(self.visits)",
        },
    ),
]

MISTAKES = {
    "epsilon_greedy_bandit": [
        *any_bandit("q"),
        *EXPLORING,
        OLD_VALUE_KEPT.written_as({"(float(reward) - q[arm])": "float(reward)"}),
        STARTS_FROM_ZERO.written_as({FIRST: "q = np.zeros(len(q))"}),
        MAX_FROM_ZERO.written_as(
            {"argmax(values, rng)": "argmax(values, rng) if values.max() > 0 else 0"}
        ),
        Mistake(
            "one count for all arms",
            "The step size is given the number of all pulls. Each arm has its own count.",
            {"step_size(counts[arm])": "step_size(sum(counts))"},
        ),
        Mistake(
            "counts start at 1",
            "An arm's first pull uses step_size(2). It should use step_size(1).",
            {"[0] * len(q)": "[1] * len(q)"},
        ),
        Mistake(
            "always takes sample averages",
            "The step is 1/n whatever step_size is, so one pull wipes out an optimistic start.",
            {"step_size(counts[arm])": "1 / counts[arm]"},
        ),
        Mistake(
            "tries every arm first",
            "Untried arms are pulled before the others. Here only their estimates and epsilon "
            "decide that.",
            {
                "choose(q, epsilon, rng)": (
                    "counts.index(0) if 0 in counts else choose(q, epsilon, rng)"
                )
            },
        ),
    ],
    "ucb_bandit": [
        *any_bandit("q"),
        Mistake(
            "t is one too small",
            "The logarithm is of the pulls made so far, as in Auer's UCB1. Here t counts the pull "
            "that is being chosen too.",
            {"np.log(t)": "np.log(t - 1)"},
        ),
        Mistake(
            "t is one too large",
            "The logarithm is of t + 1, though your t already counts from 1.",
            {"np.log(t)": "np.log(t + 1)"},
        ),
        Mistake(
            "factor 2 under the root",
            "The bonus has UCB1's 2 under the root. Here c is the only factor.",
            {"np.log(t)": "2 * np.log(t)"},
        ),
        Mistake(
            "c under the root",
            "The bonus grows as the root of c. It multiplies the whole root.",
            {BONUS: "np.sqrt(c * np.log(t) / counts)"},
        ),
        Mistake(
            "square root left out",
            "The bonus shrinks as 1/n. The error of a mean shrinks as the root of that.",
            {BONUS: "c * np.log(t) / counts"},
            {BONUS: "c * np.sqrt(np.log(t)) / counts"},
        ),
        Mistake(
            "logarithm to another base",
            "The bonus uses the logarithm to base 2 or 10. It should be the natural one.",
            {"np.log(t)": "np.log2(t)"},
            {"np.log(t)": "np.log10(t)"},
        ),
        Mistake(
            "untried arms get a finite bonus",
            "Something is added to the counts to avoid dividing by 0, so a tried arm can beat an "
            "untried one. Treat the untried arms by themselves.",
            *(
                {
                    "if counts.all():": "if True:",
                    "np.log(t) / counts": f"np.log(t) / (counts + {x})",
                }
                for x in (1e-5, 1)
            ),
        ),
        Mistake(
            "mean divided by all pulls",
            "An estimate moves by 1/t. The mean of an arm's rewards needs that arm's own count.",
            {"/ counts[arm]": "/ t"},
        ),
        instead(
            "the greedy method",
            "After one pull of each arm, where does the bonus come in?",
            {f"q + {BONUS}": "q"},
        ),
    ],
    "gradient_bandit": [
        *any_bandit("h"),
        RESEEDS,
        STARTS_FROM_ZERO.written_as({FIRST: "h = np.zeros(len(h))"}),
        Mistake(
            "other arms not lowered",
            "Only the pulled arm's preference moves. Every other one moves the opposite way.",
            {ALL_FALL: "h[arm] -= alpha * advantage * pi[arm]"},
        ),
        Mistake(
            "pulled arm updated twice",
            "The pulled arm gets its own update and then that of the other arms as well.",
            {ONE_RISES: f"{ONE_RISES} * (1 - pi[arm])"},
        ),
        Mistake(
            "other arms use the pulled arm's chance",
            "Each other arm should fall in proportion to its own probability.",
            {ALL_FALL: f"{ALL_FALL}[arm]"},
        ),
        Mistake(
            "goes down the gradient",
            "A good reward lowers the pulled arm's preference. It should raise it.",
            {FIRST: "alpha = -alpha"},
        ),
        Mistake(
            "baseline leaves out the latest reward",
            "The baseline is the mean of the earlier rewards only. Both ways are in use; here the "
            "mean is brought up to date first.",
            *(
                {MEAN: first, ADVANTAGE: f"{ADVANTAGE}; {MEAN}"}
                for first in ("pass", "mean = float(reward) if t == 1 else mean")
            ),
        ),
        Mistake(
            "baseline flag ignored",
            "The result is the same with and without `baseline`. It decides whether the mean "
            "reward is subtracted.",
            {FIRST: "baseline = True"},
            {FIRST: "baseline = False"},
        ),
        Mistake(
            "baseline moves by alpha",
            "The baseline is a running average with step alpha. It is the plain mean.",
            {MEAN: "mean += alpha * (float(reward) - mean)"},
        ),
        Mistake(
            "one baseline for each arm",
            "The baseline is the pulled arm's own mean, so no arm looks better than another. It "
            "is the mean over all pulls.",
            {
                FIRST: "paid = [[] for _ in h]",
                MEAN: "paid[arm].append(reward); mean = np.mean(paid[arm])",
            },
        ),
        Mistake(
            "pulls the likeliest arm",
            "It always pulls the arm that it prefers. The arm is drawn from the softmax.",
            {"draw(pi.tolist(), rng)": "argmax(pi, rng)"},
        ),
        Mistake(
            "softmax taken once",
            "The probabilities stay those of the initial preferences. Take the softmax again "
            "before every pull.",
            {FIRST: "initial = h.copy()", "pi = softmax(h)": "pi = softmax(initial)"},
        ),
        Mistake(
            "softmax overflows",
            "`exp` fails on preferences far from 0. Subtract the largest from them all first, "
            "which leaves the softmax as it is.",
            {
                "np.exp(h - h.max())": "[np.e**x for x in h.tolist()]",
                "weights / float(weights.sum())": "np.array([w / sum(weights) for w in weights])",
            },
        ),
        Mistake(
            "preferences shifted in place",
            "The largest preference is subtracted from `h` itself. Shift only a copy, for the "
            "softmax.",
            {"pi = softmax(h)": "h -= h.max(); pi = softmax(h)"},
        ),
    ],
    "thompson_sampling": [
        *any_bandit("a, b"),
        instead(
            "the greedy method",
            "It pulls the arm whose belief has the largest mean. What would make it explore?",
            {"sampler.beta(a[k], b[k], key=k)": "a[k] / (a[k] + b[k])"},
        ),
        Mistake(
            "a and b swapped in the draw",
            "It draws the chance of paying 0, and so seeks the worst arm. `a` comes first.",
            {"beta(a[k], b[k],": "beta(b[k], a[k],"},
        ),
        Mistake(
            "prior added twice",
            "It draws from Beta(a + 1, b + 1). That suits counts that start at 0, but `a` and `b` "
            "already hold the prior.",
            {"beta(a[k], b[k],": "beta(a[k] + 1, b[k] + 1,"},
        ),
        Mistake(
            "prior ignored",
            "Every belief starts as Beta(1, 1). It should start from the given `a` and `b`.",
            {FIRST: "a, b = np.ones(len(a)), np.ones(len(a))"},
        ),
        Mistake(
            "losses not counted",
            "A reward of 0 changes nothing. It is evidence too, and adds 1 to the arm's `b`.",
            {"b[arm] += 1 - float(reward)": "pass"},
        ),
        Mistake(
            "b counts every pull",
            "`b` grows after a reward of 1 too. It counts only the rewards of 0.",
            {"b[arm] += 1 - float(reward)": "b[arm] += 1"},
        ),
        Mistake(
            "draws only once",
            "One set of draws serves the whole run. Draw again before every pull.",
            {f"    while True:\n        {GUESSES}": f"    {GUESSES}\n    while True:"},
        ),
    ],
    "DynaModel": [
        *MODELLING,
        Mistake(
            "terminated flag lost",
            "Every prediction says that the episode goes on. Keep the flag with the step.",
            {"= reward, next_state, terminated": "= reward, next_state, False"},
        ),
        Mistake(
            "reward and next state swapped",
            "A prediction is (reward, next_state, terminated), in the order of `record`.",
            {"= reward, next_state, terminated": "= next_state, reward, terminated"},
        ),
        Mistake(
            "length counts states",
            "The length is the number of states. A state counts once for each recorded action.",
            {"sum(len(actions) for actions in self.seen.values())": "len(self.seen)"},
        ),
        Mistake(
            "length counts steps",
            "A pair that is recorded again is counted again. It replaces its old entry.",
            {
                "= {}\n": "= {}\n        self.steps = 0\n",
                STORE: f"{STORE}; self.steps += 1",
                "sum(len(actions) for actions in self.seen.values())": "self.steps",
            },
        ),
        Mistake(
            "action from any state",
            "The action is chosen among those of all states, so the pair may never have been "
            "tried. Choose among those recorded in the chosen state.",
            {"list(self.seen[state])": "list({a for s in self.seen for a in self.seen[s]})"},
        ),
    ],
    "dyna_q": [
        *EXPLORING,
        *MODELLING,
        Mistake(
            "one action per state",
            "Recording an action wipes out the others of that state. Each pair has its own entry.",
            {STORE: "self.seen[state] = {action: (reward, next_state, terminated)}"},
        ),
        TRUNCATION_IGNORED,
        DISCOUNT_DROPPED,
        STARTS_FROM_ZERO.written_as({FIRST: "q = np.zeros(q.shape)"}),
        ALPHA_FLIPPED.written_as({"+= alpha * (": "+= (1 - alpha) * ("}),
        PAST_TERMINATION.written_as({FUTURE: "max(q[s2].tolist())"}),
        CUT_SHORT_AS_END.written_as(
            *(
                {line: line.replace("terminated", "terminated or truncated") for line in lines}
                for lines in ([LEARN, RECORD], [RECORD])
            )
        ),
        instead(
            "Q-learning",
            "Where are the updates from the model?",
            {"range(n_planning)": "range(0)"},
        ),
        Mistake(
            "plans past termination",
            "Real updates stop at a terminated step, but planned ones look past it. Use the flag "
            "that the model predicts.",
            {PLAN: "update(s, a, r, s2, False)"},
        ),
        Mistake(
            "plans with the real step's flag",
            "Planned updates use `terminated` from the step just played. Each remembered step has "
            "its own.",
            {PLAN: "update(s, a, r, s2, terminated)"},
        ),
        Mistake(
            "planning overwrites the next state",
            "After planning it goes on from a remembered state. Give the planning loop variables "
            "of its own.",
            {PLAN: f"{PLAN}; next_state = s2"},
        ),
        Mistake(
            "no update from the real step",
            "Values change only by planning. The real step gets an update of its own first.",
            {LEARN: "pass"},
        ),
        Mistake(
            "real update after planning",
            "The real step's update comes after the planned ones. It comes first, so that "
            "planning can pass on what it taught.",
            {LEARN: "pass", PLAN: f"{PLAN}\n            {LEARN}"},
        ),
        Mistake(
            "plans before recording",
            "The step just played is recorded after planning, so it cannot be drawn yet.",
            {
                RECORD: "pass",
                "range(n_planning)": "range(n_planning if len(model) else 0)",
                PLAN: f"{PLAN}\n            {RECORD}",
            },
        ),
        Mistake(
            "chooses before planning",
            "The next action is chosen before planning, and so cannot gain from it. Choose it "
            "afterwards.",
            {
                f"while True:\n            {CHOOSE}": f"{CHOOSE}\n        while True:",
                RECORD: f"{RECORD}; action = choose(q[next_state], epsilon, rng)",
            },
        ),
        Mistake(
            "model emptied every episode",
            "Each episode starts with a new model. One model serves the whole run.",
            {"state, _info = env.reset()": "state, _info = env.reset(); model = DynaModel()"},
        ),
        Mistake(
            "plans once an episode",
            "Planning waits for the end of the episode. It follows every step.",
            {"range(n_planning)": "range(n_planning if terminated or truncated else 0)"},
        ),
        Mistake(
            "no planning after the last step",
            "An episode's last step is followed by no planning. It is often the one with the "
            "reward.",
            {"range(n_planning)": "range(0 if terminated or truncated else n_planning)"},
        ),
        Mistake(
            "one planning update too few",
            "It plans n_planning - 1 times. The real update is not one of the n_planning.",
            {"range(n_planning)": "range(1, n_planning)"},
        ),
    ],
}

EXPLANATIONS = {
    "optimism": (
        "Once every estimate has come down, the method is simply greedy. An arm that improves "
        "later gives it no reason to look again."
    ),
    "spike": (
        "After ten pulls each arm has a count of 1, so pull 11 is greedy in every run. That "
        "arm's bonus then shrinks, and the next pulls often go to worse arms."
    ),
    "shifted_rewards": (
        "The gradient of log pi has mean 0 under pi, so a constant in the reward adds nothing on "
        "average. It does add variance, which can lock in a poor arm early."
    ),
    "matching": (
        "The draws are one guess at all the arms' values, taken from the posterior. An arm is "
        "pulled just when it is the best in that guess."
    ),
    "shortcut": (
        "Planning replays only what was seen. Dyna-Q+ adds a bonus for pairs that have long gone "
        "untried, which sends it back to look."
    ),
}
