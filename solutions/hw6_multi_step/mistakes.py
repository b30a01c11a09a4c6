"""Known mistakes in homework 6, and the reasons behind its answers.

There are no variants: each docstring fixes the order of its draws and updates.
"""

from autograder.authoring import FIRST, Mistake
from solutions.kinds import (
    ALPHA_FLIPPED,
    CUT_SHORT_AS_END,
    DISCOUNT_DROPPED,
    DISCOUNT_FIXED,
    EPSILON_INVERTED,
    LAST_STEP_SKIPPED,
    MEAN_WITHOUT_GREEDY_SHARE,
    OLD_VALUE_KEPT,
    OWN_STATE_AHEAD,
    PAST_TERMINATION,
    REWARD_DISCOUNTED,
    STARTS_FROM_ZERO,
    instead,
)

EVERY_TIME = "for t in range(len(episode)):"
SUM = "g = future\n    for reward in reversed(rewards):"
DUE = "len(waiting) == n or (ended and waiting)"
AHEAD = "0.0 if terminated else q[state, action]"
BRANCH = "g = window[k - 1].reward + gamma * (target[state] @ values)"
MIX = "(1 - lam) * v[step.next_state] + lam * g"
FADE = "traces *= gamma * lam"
VISIT = "traces[step.state] += 1"
PLAYED = "traces[state, action] = 1 if replacing else traces[state, action] + 1"
DRAWN = "future = q[next_state, next_action]"

EVERYWHERE = [
    DISCOUNT_DROPPED,
    DISCOUNT_FIXED,
    PAST_TERMINATION.written_as(
        {"0.0 if last.terminated else ": ""},
        {"0.0 if step.terminated else ": ""},
        {"if not terminated:": "if True:", AHEAD: "q[state, action]"},
        {"future = 0.0\n            if not terminated:": "if True:"},
    ),
    CUT_SHORT_AS_END.written_as(
        {"if last.terminated": "if last is episode[-1]"},
        {"if step.terminated": "if step is episode[-1]"},
        {AHEAD: "0.0 if ended else q[state, action]"},
        {
            "future = 0.0\n            if not terminated:": (
                "future = 0.0\n            if not (terminated or truncated):"
            )
        },
    ),
]
LEARNING = [
    STARTS_FROM_ZERO,
    ALPHA_FLIPPED.written_as({"+= alpha *": "+= (1 - alpha) *"}),
    OLD_VALUE_KEPT.written_as(
        {"(g - v[state])": "g"},
        {"(g - q[pair])": "g"},
        {"future - v[step.state]": "future"},
        {"future - q[state, action]": "future"},
    ),
]

HOW_FAR = "How many rewards belong in each target?"
WINDOWS = [
    Mistake(
        "window off by one",
        "Each target holds one reward more or fewer than n. With n = 1 it holds the step's own "
        "reward alone.",
        {FIRST: "n = n + 1"},
        {FIRST: "n = max(n - 1, 1)"},
    ),
    Mistake(
        "last steps never updated",
        "When an episode ends, up to n - 1 steps have no full window. They are updated too, from "
        "the rewards that there are.",
        {EVERY_TIME: "for t in range(len(episode) - n + 1):"},
        {DUE: "len(waiting) == n"},
    ),
]
SUMS = [
    REWARD_DISCOUNTED.written_as({"g = reward + gamma * g": "g = gamma * (reward + g)"}),
    Mistake(
        "rewards discounted in reverse",
        "The window's last reward is discounted least. The first one should be.",
        {"reversed(rewards)": "rewards"},
    ),
    Mistake(
        "look-ahead discounted too little",
        "The value at the end of the window lies k steps ahead, after k rewards. It is discounted "
        "k times.",
        *(
            {"g = future": "g = 0.0", "return g\n": f"return g + {factor} * future\n"}
            for factor in ("gamma", "1", "gamma ** (len(rewards) - 1)")
        ),
    ),
    Mistake(
        "short window discounted n times",
        "Near a time limit a window has fewer than n rewards. The value after it is discounted "
        "once for each reward that it does have.",
        {", future, gamma)\n": ", 0.0, gamma) + gamma**n * future\n"},
    ),
    Mistake(
        "never looks ahead",
        "The target is the window's rewards alone. A value from the table stands in for all that "
        "comes after them.",
        {"g = future": "g = 0.0"},
    ),
]
LOGGED_WINDOWS = [
    Mistake(
        "updates run backwards",
        "The episode's last step is updated first. Updates go in time order, each from the table "
        "that those before it left.",
        {EVERY_TIME: "for t in reversed(range(len(episode))):"},
    ),
    Mistake(
        "windows do not overlap",
        "Only every n-th step is updated. Each step begins a window of its own.",
        {EVERY_TIME: "for t in range(0, len(episode), n):"},
    ),
]
STALE_TARGETS = Mistake(
    "targets from an old table",
    "Targets use the table as it was when the episode began. Each update reads it as it now "
    "stands.",
    {EVERY_TIME: f"old = v.copy()\n        {EVERY_TIME}", "v[last.": "old[last."},
    {
        EVERY_TIME: f"old = q.copy()\n        {EVERY_TIME}",
        "q[last.": "old[last.",
        "q[state].copy()": "old[state].copy()",
    },
)


def drawing_by(chance: str) -> dict[str, str]:
    """Draw action `a` of `n` with this chance, given the greedy action `best`."""
    return {
        "chances[argmax(values, rng)] += 1 - epsilon": (
            f"best, n = argmax(values, rng), len(values)\n"
            f"    chances = [{chance} for a in range(n)]"
        )
    }


ACTING = [
    EPSILON_INVERTED.written_as(drawing_by("(1 - epsilon) / n + epsilon * (a == best)")),
    MEAN_WITHOUT_GREEDY_SHARE.written_as(
        drawing_by("1 - epsilon if a == best else epsilon / (n - 1)")
    ),
    Mistake(
        "never explores",
        "It always takes the greedy action, whatever epsilon is.",
        drawing_by("a == best"),
    ),
    Mistake(
        "reseeds with a constant",
        "Runs with different rng make the same random choices, as happens when a generator is "
        "seeded with a constant. Draw from `rng` as it is given.",
        {FIRST: "rng = np.random.default_rng(0)"},
    ),
    Mistake(
        "acts on the initial table",
        "Actions are chosen from the table as it was at the start. They should follow what has "
        "been learned since.",
        {FIRST: "old = q.copy()", "epsilon_greedy(q[": "epsilon_greedy(old["},
    ),
    Mistake(
        "truncation ignored",
        "It plays on after the episode was truncated. Either flag ends the episode.",
        {"terminated or truncated": "terminated"},
    ),
    Mistake(
        "truncation overrides termination",
        "When both flags are set it still looks ahead. `terminated` alone decides that.",
        {
            "truncated, _info = env.step(action)": (
                "truncated, _info = env.step(action)\n"
                "            terminated = terminated and not truncated"
            )
        },
    ),
    Mistake(
        "next action drawn twice",
        "One action is drawn for the target and another to play. Sarsa's target uses the very "
        "action that comes next.",
        {AHEAD: "0.0 if terminated else q[state, epsilon_greedy(q[state], epsilon, rng)]"},
        {"= next_state, next_action": "= next_state, epsilon_greedy(q[next_state], epsilon, rng)"},
    ),
    Mistake(
        "looks ahead with the best action",
        "The target uses the largest value in the next state, as Q-learning does. Sarsa's uses "
        "the action that was drawn.",
        {AHEAD: "0.0 if terminated else q[state].max()"},
        {DRAWN: "future = q[next_state].max()"},
    ),
    Mistake(
        "greedy action after a truncation",
        "After a truncation the target uses the best next action. It is drawn like any other, "
        "though never played.",
        {
            "epsilon_greedy(q[next_state], epsilon,": (
                "epsilon_greedy(q[next_state], 0 if truncated else epsilon,"
            )
        },
    ),
]

LAM_FLIPPED = Mistake(
    "lambda the wrong way round",
    "Your result is the one for 1 - lam. With lam = 0 only one step counts, and with lam = 1 the "
    "whole episode does.",
    {FIRST: "lam = 1 - lam"},
)
TRACES = [
    LAM_FLIPPED,
    Mistake(
        "traces fade without gamma",
        "Traces shrink by lam alone. An error one step later is also discounted by gamma.",
        {FADE: "traces *= lam"},
    ),
    Mistake(
        "traces fade without lambda",
        "Your result is the one for lam = 1. At each step, traces shrink by lam as well as gamma.",
        {FADE: "traces *= gamma"},
    ),
    Mistake(
        "new trace fades at once",
        "The trace of the step itself has already faded when the update uses it. Only the older "
        "visits fade before the update.",
        {FADE: "pass", VISIT: f"{VISIT}; {FADE}"},
        {FADE: "pass", PLAYED: f"{PLAYED}; {FADE}"},
    ),
    Mistake(
        "traces kept between episodes",
        "One episode's errors reach back into the one before it. Traces start from 0 in every "
        "episode, also after a time limit.",
        *(
            {
                f"traces = np.zeros({table}.shape)": again,
                FIRST: f"traces, {unset} = np.zeros({table}.shape), None",
            }
            for table, unset, ended in (
                ("v", "step", "step and step.terminated"),
                ("q", "terminated", "terminated"),
            )
            for again in ("pass", f"traces *= not ({ended})")
        ),
    ),
    Mistake(
        "only the current entry moves",
        "The error moves only the entry that was just visited. Every entry moves, by its own "
        "trace.",
        {"v += alpha * error * traces": "v[step.state] += alpha * error * traces[step.state]"},
        {
            "q += alpha * error * traces": (
                "q[state, action] += alpha * error * traces[state, action]"
            )
        },
    ),
    Mistake(
        "each entry gets its own error",
        "The target is compared with the value of each entry that is moved. A step has one error, "
        "from the entry that it visited, and all entries share it.",
        {"future - v[step.state]": "future - v"},
        {"future - q[state, action]": "future - q"},
    ),
]
WHO_SHARES = "Which earlier steps should have a share in each error?"

MISTAKES = {
    "n_step_td": [
        *EVERYWHERE,
        *LEARNING,
        *WINDOWS,
        *SUMS,
        *LOGGED_WINDOWS,
        STALE_TARGETS,
        OWN_STATE_AHEAD.written_as(
            {"v[last.next_state]": "v[last.state]"},
            {"v[last.next_state]": "v[window[0].next_state]"},
        ),
        instead("TD(0)", HOW_FAR, {FIRST: "n = 1"}),
        instead("Monte Carlo", HOW_FAR, {"episode[t : t + n]": "episode[t:]"}),
    ],
    "n_step_sarsa": [
        *EVERYWHERE,
        *LEARNING,
        *WINDOWS,
        *SUMS,
        *ACTING,
        Mistake(
            "waiting pairs kept between episodes",
            "The last pairs of one episode collect rewards from the next. They are updated when "
            "their own episode ends.",
            {
                "waiting, rewards = [], []": "pass",
                FIRST: "waiting, rewards = [], []",
                DUE: "len(waiting) == n",
            },
        ),
        Mistake(
            "windows do not overlap",
            "After one update the other waiting pairs are dropped. Each has a window of its own.",
            {"del waiting[0], rewards[0]": "waiting, rewards = [], []"},
        ),
        instead("one-step Sarsa", HOW_FAR, {FIRST: "n = 1"}),
        instead("Monte Carlo", HOW_FAR, {DUE: "ended and waiting"}),
    ],
    "tree_backup": [
        *EVERYWHERE,
        *LEARNING,
        *WINDOWS,
        *LOGGED_WINDOWS,
        STALE_TARGETS,
        Mistake(
            "logged action counted twice",
            "The mean holds both the logged action's value and the return that followed it. The "
            "return takes that value's place.",
            {"values[action] = g": "values[action] += g"},
        ),
        Mistake(
            "actions not taken left out",
            "Inside the window only the logged action counts. Each of the others adds its value, "
            "weighted by the target policy.",
            {"target[state] @ values": "target[state, action] * g"},
        ),
        Mistake(
            "logged action not weighted",
            "The return after the logged action counts in full. It is weighted by that action's "
            "chance under the target policy, like the other actions' values.",
            {
                "values[action] = g": "values[action] = 0",
                "target[state] @ values": "(target[state] @ values + g)",
            },
        ),
        Mistake(
            "return written into the table",
            "Building a return overwrites entries of q. A row of an array is a view, so copy it "
            "before you change it.",
            {"q[state].copy()": "q[state]"},
        ),
        Mistake(
            "reward from the wrong step",
            "Going backwards, the mean in a state is joined to the reward for leaving that state. "
            "It belongs with the reward for arriving there.",
            {"window[k - 1].reward": "window[k].reward"},
        ),
        Mistake(
            "window walked forwards",
            "The return is built from the front of the window. Each step needs the return of the "
            "step after it, so start at the back.",
            {"reversed(range(1, len(window)))": "range(1, len(window))"},
        ),
        Mistake(
            "window ends with the best action",
            "After the window's last step the largest value is used. That too is a mean under "
            "the target policy.",
            {"target[last.next_state] @ q[last.next_state]": "q[last.next_state].max()"},
        ),
        instead("one-step Expected Sarsa", HOW_FAR, {FIRST: "n = 1"}),
        instead(
            "n-step Expected Sarsa",
            "Inside the window, what becomes of the actions that were not taken?",
            {"target[state] @ values": "g"},
        ),
    ],
    "lambda_returns": [
        *EVERYWHERE,
        LAM_FLIPPED,
        OWN_STATE_AHEAD.written_as({"v[step.next_state]": "v[step.state]"}),
        Mistake(
            "last return lacks the remaining weight",
            "The weights add up to less than 1. The longest return gets all the weight that the "
            "shorter ones leave, with no factor of 1 - lam.",
            {
                "returns[-1] = g": "returns[-1] = g = (1 - lam) * g",
                "g = step.reward +": ("g = (1 - lam ** (len(episode) - t)) * step.reward +"),
            },
        ),
        Mistake(
            "next value at full weight",
            "The next state's value counts in full, beside the next return. The two are mixed, "
            "with weights that add up to 1.",
            {MIX: "v[step.next_state] + lam * g"},
        ),
        Mistake(
            "next value left out",
            "Rewards are discounted by gamma * lam, and no value makes up for it. The shorter "
            "returns each look ahead.",
            {MIX: "lam * g"},
        ),
        Mistake(
            "next return not discounted",
            "Gamma discounts the next state's value but not the next return. Both lie one step "
            "ahead.",
            {f"gamma * ({MIX})": "gamma * (1 - lam) * v[step.next_state] + lam * g"},
        ),
        Mistake(
            "advantages in place of returns",
            "Each result is short by the value of its state. Discounted errors add up to the "
            "return minus that value.",
            {"return returns": "return returns - v[[step.state for step in episode]]"},
        ),
        Mistake(
            "returns in reverse order",
            "The last step's return comes first. If you collect them backwards, turn them round.",
            {"return returns": "return returns[::-1]"},
        ),
        instead("the one-step return", "Where does lam come in?", {FIRST: "lam = 0.0"}),
        instead("the Monte Carlo return", "Where does lam come in?", {FIRST: "lam = 1.0"}),
    ],
    "td_lambda": [
        *EVERYWHERE,
        *LEARNING,
        *TRACES,
        LAST_STEP_SKIPPED.written_as({"for step in episode:": "for step in episode[:-1]:"}),
        Mistake(
            "traces replaced",
            "A second visit sets the trace back to 1. Here traces accumulate: each visit adds 1.",
            {VISIT: "traces[step.state] = 1"},
        ),
        Mistake(
            "trace on the wrong state",
            "The state that was reached gets the new trace. It belongs to the one that was left.",
            {VISIT: "traces[step.next_state] += 1"},
        ),
        Mistake(
            "trace raised after the update",
            "A state gets no share in its own step's error. Raise its trace before the update.",
            {VISIT: "pass", "* error * traces\n": f"* error * traces; {VISIT}\n"},
        ),
        Mistake(
            "errors from an old table",
            "Errors use the values as they were when the episode began. Each step reads them as "
            "they now stand.",
            {
                "traces = np.zeros(v.shape)": "traces, old = np.zeros(v.shape), v.copy()",
                "v[step.": "old[step.",
            },
        ),
        instead("TD(0)", WHO_SHARES, {FIRST: "lam = 0.0"}),
    ],
    "sarsa_lambda": [
        *EVERYWHERE,
        *LEARNING,
        *TRACES,
        *ACTING,
        Mistake(
            "traces always replaced",
            "A pair's trace is set to 1 even when `replacing` is false. Then each visit adds 1.",
            {FIRST: "replacing = True"},
        ),
        Mistake(
            "traces always accumulate",
            "A pair's trace grows past 1 even when `replacing` is true. Then it is set to 1.",
            {FIRST: "replacing = False"},
        ),
        Mistake(
            "other actions' traces cleared",
            "Replacing a trace wipes those of the state's other actions. Some texts do that; "
            "here they only fade.",
            {PLAYED: f"traces[state] *= not replacing; {PLAYED}"},
        ),
        Mistake(
            "traces cut after exploring",
            "Traces are cleared when the next action is not greedy, as in Watkins's Q(lambda). "
            "Sarsa learns about the policy that explores, so it keeps them.",
            {
                DRAWN: f"{DRAWN}; best = q[next_state].max()",
                "state, action = next_state, next_action": (
                    "state, action = next_state, next_action; traces *= future == best"
                ),
            },
        ),
        instead("one-step Sarsa", WHO_SHARES, {FIRST: "lam = 0.0"}),
    ],
}

EXPLANATIONS = {
    "larger_n": (
        "More of the return is real reward and less is a poor estimate, so the bias falls. Each "
        "further step adds its own luck, so the variance rises."
    ),
    "one_reward": (
        "A pair's window holds its own reward and the next three, so four windows reach the last "
        "reward. The earlier ones see only zeros."
    ),
    "no_ratios": (
        "The logged action only decides which branch is looked at more closely. Its weight comes "
        "from the target policy, so the chance that it was logged plays no part."
    ),
    "two_views": (
        "With fixed values, a lambda-return minus its state's value is the sum of the later "
        "errors, each faded by gamma * lam a step. Accumulating traces add up the same terms."
    ),
    "large_traces": (
        "A state's step is alpha times its trace, which can be several times 1. The off-line "
        "algorithm moves each value only part of the way to a target."
    ),
}
