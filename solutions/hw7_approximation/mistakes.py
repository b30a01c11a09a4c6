"""Known mistakes in homework 7, and the reasons behind its answers."""

from autograder.authoring import FIRST, Edit, Mistake
from solutions.kinds import (
    CUT_SHORT_AS_END,
    DISCOUNT,
    DISCOUNT_DROPPED,
    DISCOUNT_FIXED,
    ENDS,
    EPSILON_INVERTED,
    LAST_STEP_SKIPPED,
    MAX_FROM_ZERO,
    MEAN_WITHOUT_GREEDY_SHARE,
    OLD_VALUE_KEPT,
    OWN_STATE_AHEAD,
    PAST_TERMINATION,
    REWARD_DISCOUNTED,
    instead,
)

OFFSET = "offset = (t * (2 * d + 1) % self.tilings) / self.tilings"
TILE_CODER = [
    Mistake(
        "tilings not offset",
        "Every tiling cuts the box in the same places, so together they see no more than one.",
        {OFFSET: "offset = 0"},
    ),
    Mistake(
        "same offset in every dimension",
        "The tilings move along the diagonal. Dimension d should move 2 * d + 1 times as far.",
        {OFFSET: "offset = t / self.tilings"},
    ),
    Mistake(
        "offset not wrapped",
        "An offset can be a whole tile or more, which runs into the numbers of other tiles. Only "
        "the part of it below one tile counts.",
        {OFFSET: "offset = t * (2 * d + 1) / self.tilings"},
    ),
    Mistake(
        "no room for the last cell",
        "A tiling is numbered as if it had `tiles` cells a side. An offset tiling needs one more "
        "to cover the box.",
        {"(self.tiles + 1)": "self.tiles"},
        {"number * (self.tiles + 1)": "number * self.tiles"},
    ),
    Mistake(
        "tilings share their numbers",
        "Each tiling numbers its tiles from 0. Its numbers should follow those of the one before.",
        {"number = t\n": "number = 0\n"},
    ),
    Mistake(
        "first dimension changes fastest",
        "The cells are numbered with the dimensions in reverse. The last one changes fastest.",
        {"in range(len(position))": "in reversed(range(len(position)))"},
    ),
    Mistake(
        "box taken to start at 0",
        "A point is scaled without first subtracting `low`.",
        {"(inside - self.low)": "inside"},
    ),
    Mistake(
        "rounds to the nearest cell",
        "The position is rounded. A cell runs from one whole number up to the next, so round down.",
        {"int(position[d] + offset)": "round(position[d] + offset)"},
    ),
    Mistake(
        "points outside not moved",
        "A point outside the box gets the number of some other tile, or of none. Move it to the "
        "nearest point of the box first.",
        {"np.clip(point, self.low, self.high)": "point"},
        {
            "np.clip(point, self.low, self.high)": "point",
            "int(position[d] + offset)": "int(np.floor(position[d] + offset))",
        },
    ),
    Mistake(
        "features scaled down",
        "The active features sum to 1. Each should be 1: it is the caller who makes alpha smaller.",
        {"x[self.active(point)] = 1": "x[self.active(point)] = 1 / self.tilings"},
    ),
    Mistake(
        "vector never cleared",
        "The features of earlier points are still set. Each point starts from a vector of zeros.",
        {
            "x = np.zeros(self.n_features())": (
                'x = self.x = getattr(self, "x", np.zeros(self.n_features())).copy()'
            ),
        },
    ),
]

WRONG_STATE = OWN_STATE_AHEAD.written_as({"(step.next_state)": "(step.state)"})
FROM_ZERO = Mistake(
    "initial weights ignored",
    "Learning starts from zeros. It should start from the weights that it is given.",
    {FIRST: "w = np.zeros(w.shape)"},
)
NO_GRADIENT = Mistake(
    "error not multiplied by the features",
    "Weights move by the same amount, whatever the size of their features. Each moves in "
    "proportion to its own.",
    {"@ x) * x": "@ x)"},
    {"@ x) * x": "@ x) * (x != 0)"},
)
ALPHA_DIVIDED = Mistake(
    "alpha divided",
    "The step size is divided by the number of features, or by their size. Use alpha as it is.",
    {"+= alpha * (": "+= alpha / len(x) * ("},
    {"+= alpha * (": "+= alpha / x.sum() * ("},
)
UPHILL = Mistake(
    "update has the wrong sign",
    "The value moves away from its target. Add the error, which is the target less the value.",
    {"+= alpha * (": "-= alpha * ("},
)
LINEAR = [*DISCOUNT, FROM_ZERO, NO_GRADIENT, ALPHA_DIVIDED, UPHILL]

TD = [
    *LINEAR,
    *ENDS,
    WRONG_STATE,
    OLD_VALUE_KEPT.written_as({"future - w @ x)": "future)"}),
    instead(
        "the residual-gradient method",
        "It takes the gradient of the target too. A semi-gradient treats the target as a constant.",
        {"@ x) * x": "@ x) * (x - gamma * (not step.terminated) * features(step.next_state))"},
    ),
    Mistake(
        "gradient taken at the next state",
        "The weights move along the next state's features. It is the state that was left whose "
        "value is being corrected.",
        {"@ x) * x": "@ x) * features(step.next_state)"},
    ),
    Mistake(
        "weights updated one at a time",
        "The error is worked out again after each weight has moved. One error serves them all.",
        {
            "w += alpha * (step.reward + gamma * future - w @ x) * x": (
                "for i in range(len(w)):\n"
                "                w[i] += alpha * (step.reward + gamma * future - w @ x) * x[i]"
            )
        },
    ),
    Mistake(
        "weights held still during an episode",
        "Values come from the weights at the start of the episode. Each step uses the latest ones.",
        {"for step in episode:": "old = w.copy()\n        for step in episode:", "w @ ": "old @ "},
    ),
]

START = "A, b = ridge * np.eye(size), np.zeros(size)"
LSTD = [
    DISCOUNT_DROPPED,
    DISCOUNT_FIXED,
    REWARD_DISCOUNTED.written_as({"b += step.reward * x": "b += gamma * step.reward * x"}),
    *ENDS,
    WRONG_STATE,
    Mistake(
        "A transposed",
        "The outer product is the wrong way round. Its rows go with x, and its columns with "
        "x - gamma * x2.",
        {"np.outer(x, x - gamma * x2)": "np.outer(x - gamma * x2, x)"},
    ),
    Mistake(
        "inner product in place of outer",
        "One number is added to every entry of A. For vectors, `.T` does nothing and `@` gives a "
        "number; use np.outer.",
        {"np.outer(x, x - gamma * x2)": "x @ (x - gamma * x2)"},
    ),
    Mistake(
        "ridge left out",
        "A starts from zeros. It should start from ridge * I, which keeps it invertible.",
        {"ridge * np.eye(size)": "np.zeros((size, size))"},
        {
            "ridge * np.eye(size)": "np.zeros((size, size))",
            "np.linalg.solve(A, b)": "np.linalg.pinv(A) @ b",
        },
    ),
    Mistake(
        "ridge inverted",
        "A starts from I / ridge. That is where its inverse starts.",
        {"ridge * np.eye(size)": "np.eye(size) / ridge"},
    ),
    Mistake(
        "ridge counted at every step",
        "The ridge weighs as much as if every step added it, as happens when A and b are means. "
        "They are sums, and it is added once.",
        {"ridge * np.eye(size)": "ridge * max(sum(map(len, episodes)), 1) * np.eye(size)"},
    ),
    Mistake(
        "sums reset every episode",
        "Only the last episode counts. A and b are sums over all of them.",
        {"for step in episode:": f"{START}\n        for step in episode:"},
    ),
    instead(
        "Bellman residual minimisation",
        "Only A's second factor looks ahead. Its first factor, and b, use x alone.",
        {
            "np.outer(x, x - gamma * x2)": "np.outer(x - gamma * x2, x - gamma * x2)",
            "b += step.reward * x": "b += step.reward * (x - gamma * x2)",
        },
    ),
]


def drawing_by(chance: str) -> Edit:
    """Draw action `a` of `n` with this chance, given the greedy action `best`."""
    return {
        "chances = [epsilon / len(values)] * len(values)": "n = len(values)",
        "chances[argmax(values, rng)] += 1 - epsilon": (
            f"best = argmax(values, rng)\n    chances = [{chance} for a in range(n)]"
        ),
    }


DRAWN = "future = w[next_action] @ x2"
ADVANCE = "x, action = x2, next_action"
SARSA = [
    *LINEAR,
    PAST_TERMINATION,
    CUT_SHORT_AS_END,
    LAST_STEP_SKIPPED,
    MAX_FROM_ZERO,
    OWN_STATE_AHEAD.written_as({DRAWN: "future = w[next_action] @ x"}),
    OLD_VALUE_KEPT.written_as({"future - w[action] @ x)": "future)"}),
    EPSILON_INVERTED.written_as({FIRST: "epsilon = 1 - epsilon"}),
    MEAN_WITHOUT_GREEDY_SHARE.written_as(
        drawing_by("1 if n == 1 else 1 - epsilon if a == best else epsilon / (n - 1)")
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
        "truncation ignored",
        "It plays on after the episode was truncated. Either flag ends the episode.",
        {"if terminated or truncated:": "if terminated:"},
    ),
    Mistake(
        "truncation overrides termination",
        "When both flags are set it still looks ahead. `terminated` alone decides that.",
        {"if not terminated:": "if truncated or not terminated:"},
    ),
    Mistake(
        "every action's row updated",
        "The update is added to the whole of w. Only the played action's row has a gradient.",
        {"w[action] += ": "w += "},
    ),
    Mistake(
        "features never advance",
        "Every step of an episode is credited to the features of its first state. After a step, "
        "the next state's become the current ones.",
        {ADVANCE: "action = next_action"},
    ),
    Mistake(
        "value kept from the step before",
        "q(state, action) is the number that the last target used. The weights have moved since, "
        "and states share them, so work it out again.",
        {
            "        while True:": "        value = w[action] @ x\n        while True:",
            "future - w[action] @ x)": "future - value)",
            ADVANCE: "x, action, value = x2, next_action, future",
        },
    ),
    Mistake(
        "next action drawn twice",
        "One action is drawn for the target and another to play. Sarsa's target uses the very "
        "action that comes next.",
        {ADVANCE: "x, action = x2, choose(w @ x2, epsilon, rng)"},
    ),
    Mistake(
        "looks ahead with the same action",
        "The next state is valued with the action just played. Use the next action's row.",
        {DRAWN: "future = w[action] @ x2"},
    ),
    Mistake(
        "greedy action after a truncation",
        "After a truncation the target uses the best next action. It is drawn like any other, "
        "though never played.",
        {DRAWN: "future = (w @ x2).max() if truncated else w[next_action] @ x2"},
    ),
    instead(
        "semi-gradient Q-learning",
        "Which next action belongs in Sarsa's target?",
        {DRAWN: "future = (w @ x2).max()"},
        {
            DRAWN: "future = (w @ x2).max()",
            "next_action = choose(w @ x2, epsilon, rng)": "",
            ADVANCE: "x, action = x2, choose(w @ x2, epsilon, rng)",
        },
    ),
]

SAMPLE = "return [self.steps[draw([1 / held] * held, rng)] for _ in range(n)]"
FULL = "if len(self.steps) > self.capacity:"
REPLAY_BUFFER = [
    Mistake(
        "never forgets",
        "It grows past its capacity. Once it is full, each new step pushes out the oldest.",
        {FULL: "if False:"},
    ),
    Mistake(
        "capacity off by one",
        "It holds one step more or fewer than its capacity. Is the length tested before or after "
        "the new step goes in?",
        {FULL: "if len(self.steps) >= self.capacity:"},
        {FULL: "if len(self.steps) > self.capacity + 1:"},
    ),
    Mistake(
        "forgets the newest",
        "Once it is full, a recent step is dropped. It is the oldest that should go.",
        {"self.steps.pop(0)": "self.steps.pop()"},
        {"self.steps.pop(0)": "self.steps.pop(-2)"},
    ),
    Mistake(
        "ring listed from its first slot",
        "Once a ring has wrapped round, its first slot is not the oldest step. Start the list from "
        "the slot that will be written next.",
        {
            "self.capacity = capacity": "self.capacity, self.dropped = capacity, 0",
            "self.steps.pop(0)": "self.steps.pop(0)\n            self.dropped += 1",
            "return list(self.steps)": (
                "turn = -self.dropped % self.capacity\n"
                "        return self.steps[turn:] + self.steps[:turn]"
            ),
        },
    ),
    Mistake(
        "length is not the number held",
        "`len` gives the capacity, or counts every step ever added. It is the number held now.",
        {"return len(self.steps)": "return self.capacity"},
        {
            "self.capacity = capacity": "self.capacity, self.added = capacity, 0",
            "self.steps.append(step)": "self.steps.append(step)\n        self.added += 1",
            "return len(self.steps)": "return self.added",
        },
    ),
    Mistake(
        "samples without replacement",
        "A batch never has the same step twice, so it cannot be larger than the buffer. Much "
        "public code does that; here each draw is independent of the others.",
        {
            SAMPLE: (
                "left, sizes = list(self.steps), range(held, 0, -1)[:n]\n"
                "        return [left.pop(draw([1 / size] * size, rng)) for size in sizes]"
            )
        },
    ),
    Mistake(
        "samples empty slots",
        "Until the buffer is full, it draws slots that hold no step. Draw among those held now.",
        {
            SAMPLE: (
                "slots = self.steps + [None] * (self.capacity - held)\n"
                "        return [slots[draw([1 / len(slots)] * len(slots), rng)] for _ in range(n)]"
            )
        },
    ),
    Mistake(
        "newest step never drawn",
        "One end of the buffer is never sampled. Check whether your range includes its upper end.",
        {"held = len(self.steps)": "held = max(len(self.steps) - 1, 1)"},
    ),
    Mistake(
        "one draw for the whole batch",
        "A batch is one step, repeated. Each place in it gets a draw of its own.",
        {SAMPLE: "return [self.steps[draw([1 / held] * held, rng)]] * n"},
    ),
    Mistake(
        "reseeds with a constant",
        "Every batch makes the same choices, as happens when a generator is seeded with a "
        "constant. Draw from `rng` as it is given.",
        {"held = len(self.steps)": "held, rng = len(self.steps), np.random.default_rng(0)"},
    ),
]

BEST = "future = target(step.next_state).max()"
SELECT = "selected = argmax(online(step.next_state))"
EVALUATE = "future = target(step.next_state)[selected]"
TARGETS = [
    *DISCOUNT,
    PAST_TERMINATION,
    WRONG_STATE,
    Mistake(
        "mask inverted",
        "Only terminated steps look ahead. They are the ones that should not.",
        {"if not step.terminated:": "if step.terminated:"},
    ),
    Mistake(
        "reward masked too",
        "A terminated step gets a target of 0. It still has its reward.",
        {"step.reward + gamma * future": "(step.reward + gamma * future) * (not step.terminated)"},
    ),
    Mistake(
        "rewards clipped",
        "Rewards are clipped, as the DQN paper does for Atari games. Here they stay as they are.",
        {"step.reward + gamma": "np.clip(step.reward, -1, 1) + gamma"},
    ),
]

MISTAKES = {
    "TileCoder": TILE_CODER,
    "semi_gradient_td": TD,
    "lstd": LSTD,
    "semi_gradient_sarsa": SARSA,
    "ReplayBuffer": REPLAY_BUFFER,
    "dqn_targets": [
        *TARGETS,
        MAX_FROM_ZERO.written_as({BEST: "future = max(0, target(step.next_state).max())"}),
        Mistake(
            "maximum over the whole batch",
            "Every step gets the same best value. Take the maximum over the actions of each step's "
            "own next state.",
            {BEST: "future = max(target(one.next_state).max() for one in batch)"},
        ),
        Mistake(
            "index in place of value",
            "The target uses the number of the best action, not its value.",
            {BEST: "future = argmax(target(step.next_state))"},
        ),
        Mistake(
            "looks ahead with the logged action",
            "The next state is valued with the action of the step itself. Take the best one there.",
            {BEST: "future = target(step.next_state)[step.action]"},
        ),
    ],
    "double_dqn_targets": [
        *TARGETS,
        instead(
            "plain DQN",
            "One network both selects and evaluates, so the bias is back.",
            {SELECT: "", EVALUATE: BEST},
            {SELECT: "", EVALUATE: "future = online(step.next_state).max()"},
        ),
        Mistake(
            "networks' roles swapped",
            "The target network selects and the online one evaluates. It is the other way round.",
            {
                SELECT: "selected = argmax(target(step.next_state))",
                EVALUATE: "future = online(step.next_state)[selected]",
            },
        ),
        Mistake(
            "selects in the wrong state",
            "The action is the best in the state that was left. Select it in the next state.",
            {SELECT: "selected = argmax(online(step.state))"},
        ),
        instead(
            "clipped Double Q-learning",
            "It takes the smaller of two values. Here the target network alone evaluates.",
            {EVALUATE: "future = min(one(step.next_state)[selected] for one in (online, target))"},
        ),
    ],
}

EXPLANATIONS = {
    "semi_gradient": (
        "The target holds the next state's value, which depends on the weights too. The update "
        "treats it as a constant, and so follows only a part of the squared error's gradient."
    ),
    "tilings": (
        "Eight weights each move by alpha times the error, and the value is their sum. So it moves "
        "by 8 * alpha times the error."
    ),
    "least_squares": (
        "It keeps a d by d matrix, where TD keeps d weights. Both approach the same fixed point, "
        "and neither stores steps or waits for an episode to end."
    ),
    "baird": (
        "Linear TD is stable on-policy. Expected updates diverge too, a smaller step only slows "
        "the growth, and these features already give the true values at w = 0."
    ),
    "replay": (
        "Given a state and an action, the reward and the next state do not depend on the policy. "
        "Sarsa's next action does, and a logged one comes from a policy that has since changed."
    ),
}
