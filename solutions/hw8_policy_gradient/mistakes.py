"""Known mistakes in homework 8, and the reasons behind its answers."""

from autograder.authoring import FIRST, Edit, Mistake
from solutions.kinds import (
    CUT_SHORT_AS_END,
    DISCOUNT_DROPPED,
    DISCOUNT_FIXED,
    LAST_STEP_SKIPPED,
    OWN_STATE_AHEAD,
    PAST_TERMINATION,
    REWARD_DISCOUNTED,
    RUNS_FORWARD,
    WHOLE_RETURN,
    instead,
)

SHIFTED = "preferences - preferences.max()"
SHARES = "shares = -softmax_policy(theta, x)"
DRAW = "draw(softmax_policy(theta, x).tolist(), rng)"
PLAY = "episode = play_episode(env, features, theta, rng)"
STEPS = "enumerate(with_returns(episode, gamma))"
MOVE_W = "w += alpha_w * delta * x"
TD_ERROR = "float(reward) + gamma * future - w @ x"
ENDED = "if terminated[t] or truncated[t]:"
FUTURE = "0.0 if terminated[t] else next_values[t]"
RATIOS = "np.exp(log_chances - old_log_chances)"
SMALLER = "np.minimum(ratios * advantages, clipped * advantages)"


def drawing_by(chances: str) -> Edit:
    """Actions are drawn with these chances, where `p` holds the right ones."""
    return {
        f"action = {DRAW}": (
            f"p = softmax_policy(theta, x); action = draw(({chances}).tolist(), rng)"
        )
    }


OVERFLOWS = Mistake(
    "exponentials overflow",
    "Large preferences make the exponentials infinite, or all 0. Subtracting the largest "
    "preference from each leaves the chances as they are, and avoids both.",
    {SHIFTED: "preferences", "float(weights.sum())": "weights.sum()"},
)
OWN_ROW_ONLY = Mistake(
    "only the played action's row",
    "The other actions' rows of the gradient are 0. Their preferences are in the softmax's sum, "
    "so they affect the played action's chance too.",
    {SHARES: f"{SHARES} * (np.arange(len(theta)) == action)"},
)
NOT_OF_THE_LOG = Mistake(
    "gradient of the chance, not of its log",
    "The gradient is too small by a factor of the action's chance. Differentiate its logarithm.",
    {"shares[:, None] * x": "shares[:, None] * x * softmax_policy(theta, x)[action]"},
)
NORMALISED = Mistake(
    "normalised",
    "The returns or advantages are shifted to mean 0 and scaled. Much public code does that, but "
    "here they are used as they are.",
)
BOTH_FLAGS = Mistake(
    "truncation overrides termination",
    "When both flags are set it still looks ahead. `terminated` alone decides that.",
)

LEARNING = [
    DISCOUNT_DROPPED,
    DISCOUNT_FIXED,
    OWN_ROW_ONLY,
    Mistake(
        "gamma**t left out",
        "Late steps move the policy as much as early ones. Much public code does that, but here, "
        "as in the book, the policy's update at step t is weighted by gamma**t.",
        {"gamma**t * ": ""},
    ),
    Mistake(
        "gamma once too often",
        "Every update of the policy is too small by a factor of gamma. The first step has t = 0, "
        "and the first reward of a return is not discounted.",
        {"gamma**t": "gamma ** (t + 1)"},
    ),
    Mistake(
        "descends the gradient",
        "The policy moves away from what paid well. The return is to be maximised, so the update "
        "is added.",
        {"theta += ": "theta -= "},
    ),
    Mistake(
        "initial weights ignored",
        "Learning starts from zeros. It should start from the weights that it is given.",
        {FIRST: "theta = np.zeros(theta.shape)"},
        {FIRST: "w = np.zeros(w.shape)", MOVE_W: MOVE_W},
    ),
    Mistake(
        "wrong number of episodes",
        "It plays one episode more or fewer than n_episodes.",
        {"range(n_episodes)": "range(1, n_episodes)"},
        {"range(n_episodes)": "range(n_episodes + 1)"},
    ),
    Mistake(
        "truncation ignored",
        "It plays on after the episode was truncated. Either flag ends the episode.",
        {"if terminated or truncated:": "if terminated:"},
    ),
    Mistake(
        "takes the likeliest action",
        "It always plays the action with the largest chance. The gradient is right on average "
        "only if actions are drawn with the policy's chances.",
        {DRAW: "int(softmax_policy(theta, x).argmax())"},
    ),
    Mistake(
        "draws uniformly",
        "All actions are played equally often. Are the policy's chances passed to the draw?",
        drawing_by("np.ones(len(p)) / len(p)"),
    ),
    Mistake(
        "explores on top of the policy",
        "Unlikely actions are played too often, as with epsilon-greedy. A softmax policy does "
        "its own exploring.",
        drawing_by("0.9 * p + 0.1 / len(p)"),
    ),
    Mistake(
        "softmax taken twice",
        "Actions are drawn too evenly, as if the chances were taken for preferences and put "
        "through the softmax again.",
        drawing_by("np.exp(p) / np.exp(p).sum()"),
    ),
    Mistake(
        "acts on the initial weights",
        "Actions are drawn from the policy as it was at the start. They should follow what has "
        "been learned since.",
        {FIRST: "old = theta.copy()", PLAY: PLAY.replace("theta", "old")},
        {FIRST: "old = theta.copy()", DRAW: DRAW.replace("theta", "old"), TD_ERROR: TD_ERROR},
    ),
    Mistake(
        "reseeds with a constant",
        "Runs with different rng make the same random choices, as happens when a generator is "
        "seeded with a constant. Draw from `rng` as it is given.",
        {FIRST: "rng = np.random.default_rng(0)"},
    ),
]
MONTE_CARLO = [
    WHOLE_RETURN.written_as(
        {"return steps[::-1]": "return [(*one[:2], g) for one in steps[::-1]]"}
    ),
    RUNS_FORWARD.written_as({"in reversed(episode):": "in episode:", "steps[::-1]": "steps"}),
    LAST_STEP_SKIPPED.written_as({STEPS: "enumerate(with_returns(episode, gamma)[:-1])"}),
    Mistake(
        "reward in place of return",
        "Each action is credited with its own reward only. It also answers for all that follow.",
        {"g = reward + gamma * g": "g = reward"},
    ),
    Mistake(
        "updates run backwards",
        "The last step is learned from first. Returns are easiest to build backwards, but each "
        "update changes the next one's gradient, and they go in time order.",
        {STEPS: f"reversed(list({STEPS}))"},
    ),
    Mistake(
        "one update an episode",
        "All of an episode's updates are worked out from the weights that played it, as in much "
        "public code. Here each sees the weights as the previous one left them.",
        {
            PLAY: f"{PLAY}; old = theta.copy()",
            "* log_policy_gradient(theta,": "* log_policy_gradient(old,",
        },
        {
            PLAY: f"{PLAY}; old, old_w = theta.copy(), w.copy()",
            "* log_policy_gradient(theta,": "* log_policy_gradient(old,",
            "g - w @ x": "g - old_w @ x",
        },
        {PLAY: f"{PLAY}; old_w = w.copy()", "g - w @ x": "g - old_w @ x"},
    ),
]
WITH_VALUES = [
    REWARD_DISCOUNTED,  # without values, this is the same as gamma once too often
    Mistake(
        "delta worked out twice",
        "The policy's update uses a new delta, taken after w has moved. Both use the same one.",
        {MOVE_W: f"{MOVE_W}; delta = g - w @ x", PLAY: PLAY},
        {
            MOVE_W: (
                f"{MOVE_W}; future = 0.0 if terminated else w @ features(next_state); "
                f"delta = {TD_ERROR}"
            ),
            "future = 0.0\n": "future = 0.0\n",
        },
    ),
    Mistake(
        "gamma**t in the update of w",
        "The update of w shrinks as the episode goes on. Only the policy's has that factor.",
        {"alpha_w * delta": "alpha_w * gamma**t * delta"},
    ),
    Mistake(
        "step sizes mixed up",
        "One set of weights moves by the other's step size.",
        {FIRST: "alpha_theta, alpha_w = alpha_w, alpha_theta"},
        {FIRST: "alpha_w = alpha_theta"},
    ),
    Mistake(
        "features left out of w's update",
        "Every entry of w moves by the same amount. The gradient of w @ x is x.",
        {MOVE_W: "w += alpha_w * delta"},
    ),
]

MISTAKES = {
    "softmax_policy": [
        OVERFLOWS,
        Mistake(
            "shifted by the wrong amount",
            "Where preferences are far apart, the exponentials still overflow. Subtract the "
            "largest, so that none is above 0.",
            {"preferences.max()": "preferences.mean()"},
            {"preferences.max()": "preferences.min()"},
        ),
        Mistake(
            "preferences clipped",
            "Large preferences are cut off, which loses the differences between them. Shift them "
            "all by the same amount instead.",
            {"= theta @ x": "= np.clip(theta @ x, -500, 500)"},
        ),
        Mistake(
            "not divided by the sum",
            "The chances do not add up to 1. Divide each exponential by the sum of them all.",
            {"weights / float(weights.sum())": "weights"},
        ),
        Mistake(
            "favours the smallest preference",
            "The sign in the exponent is reversed. A larger preference gives a larger chance.",
            {"= theta @ x": "= -theta @ x"},
        ),
        Mistake(
            "features ignored",
            "The chances are the same in every state. A preference is a row of theta times x.",
            {"= theta @ x": "= theta.sum(axis=1)"},
        ),
    ],
    "log_policy_gradient": [
        OVERFLOWS,
        OWN_ROW_ONLY,
        NOT_OF_THE_LOG,
        Mistake(
            "gradient of the preference alone",
            "The chances are missing from the gradient. The log of the softmax is the preference "
            "minus the log of the sum, and the sum depends on theta too.",
            {SHARES: "shares = np.zeros(len(theta))"},
        ),
        Mistake(
            "sign reversed",
            "That is the gradient of minus the log, which libraries use as a loss.",
            {"shares[:, None] * x": "-shares[:, None] * x"},
        ),
        Mistake(
            "one chance for every row",
            "Every row is lowered by the played action's chance. Each has its own.",
            {SHARES: "shares = np.full(len(theta), -softmax_policy(theta, x)[action])"},
        ),
        Mistake(
            "divides by the chance",
            "Dividing the chance's gradient by the chance gives 0 / 0 when it rounds to 0. Cancel "
            "it on paper first.",
            {
                "return shares[:, None] * x": (
                    "p = softmax_policy(theta, x)[action]; return p * shares[:, None] * x / p"
                )
            },
        ),
    ],
    "reinforce": [
        *LEARNING,
        *MONTE_CARLO,
        NORMALISED.written_as(
            {
                "return steps[::-1]": (
                    "gs = np.array([one[2] for one in steps]); "
                    "return [(x, a, (g - gs.mean()) / (gs.std() + 1e-8)) "
                    "for x, a, g in steps[::-1]]"
                )
            }
        ),
    ],
    "reinforce_with_baseline": [
        *LEARNING,
        *MONTE_CARLO,
        *WITH_VALUES,
        Mistake(
            "baseline not subtracted",
            "The baseline is learned, but the policy still moves by the whole return.",
            {"gamma**t * delta": "gamma**t * g"},
        ),
    ],
    "actor_critic": [
        *LEARNING,
        *WITH_VALUES,
        PAST_TERMINATION,
        CUT_SHORT_AS_END,
        BOTH_FLAGS.written_as({"if not terminated:": "if truncated or not terminated:"}),
        OWN_STATE_AHEAD.written_as({"features(next_state)": "x"}),
        Mistake(
            "state never advances",
            "Every step of an episode is credited to the state in which it began. After a step, "
            "the next state becomes the current one.",
            {"state, t = next_state, t + 1": "t += 1"},
        ),
        Mistake(
            "I not reset between episodes",
            "The factor gamma**t keeps shrinking from one episode to the next. Each starts at 1.",
            {
                "        t = 0\n": "",
                FIRST: "t = 0",
                "                break": "                t += 1\n                break",
            },
        ),
        Mistake(
            "next action drawn too early",
            "The next action is drawn before the updates, as in Sarsa. Here it is drawn after "
            "them, from the policy that they leave.",
            {
                DRAW: f"{DRAW} if t == 0 else early",
                "future = 0.0\n": (
                    "future = 0.0\n            if not (terminated or truncated):\n"
                    "                early = draw(softmax_policy(theta, features(next_state))"
                    ".tolist(), rng)\n"
                ),
            },
        ),
        Mistake(
            "policy moves by the target",
            "The policy's update leaves out the current state's value. It uses the whole TD error.",
            {MOVE_W: f"{MOVE_W}; delta = float(reward) + gamma * future"},
        ),
    ],
    "generalized_advantages": [
        DISCOUNT_DROPPED,
        PAST_TERMINATION.written_as({FUTURE: "next_values[t]"}),
        CUT_SHORT_AS_END.written_as(
            {"0.0 if terminated[t]": "0.0 if terminated[t] or truncated[t]"}
        ),
        BOTH_FLAGS.written_as(
            {"0.0 if terminated[t]": "0.0 if terminated[t] and not truncated[t]"}
        ),
        NORMALISED.written_as(
            {
                "return advantages": (
                    "return (advantages - advantages.mean()) / (advantages.std() + 1e-8) "
                    "if len(rewards) else advantages"
                )
            }
        ),
        Mistake(
            "sum runs on into the next episode",
            "An episode's last step takes on the advantage of the next one's first. The sum stops "
            "at either flag.",
            {ENDED: "if False:"},
            {ENDED: "if terminated[t]:"},
        ),
        Mistake(
            "next value taken from the next step",
            "It looks ahead to values[t + 1]. After a truncation, that belongs to another episode.",
            {"else next_values[t]": "else [*values[1:], next_values[-1]][t]"},
        ),
        Mistake(
            "end of the rollout taken as termination",
            "The rollout's last step does not look ahead. Unless it terminated, more would follow.",
            {"0.0 if terminated[t]": "0.0 if terminated[t] or t == len(rewards) - 1"},
        ),
        Mistake(
            "flags read one step late",
            "Step t is cut off by the flags of step t + 1. Some public code stores them that way; "
            "here they are the flags that step t returned.",
            {FIRST: "terminated, truncated = ([*f[1:], *f[-1:]] for f in (terminated, truncated))"},
        ),
        Mistake(
            "later errors not discounted",
            "Later TD errors fade by lam alone. They fade by gamma * lam.",
            {"gamma * lam * later": "lam * later"},
        ),
        Mistake(
            "summed forwards",
            "Each advantage holds the errors up to its step. It should hold those from that step "
            "on, which is easiest to build from the end backwards.",
            {"reversed(range(len(rewards)))": "range(len(rewards))"},
        ),
        Mistake(
            "values added back",
            "Those are the lambda-returns, the targets for a critic. An advantage is what is left "
            "of one after the state's value is taken away.",
            {"return advantages": "return advantages + values"},
        ),
        instead("lam = 1", "Is lam used?", {"gamma * lam * later": "gamma * later"}),
        instead(
            "the one-step TD error",
            "Each advantage also takes a share of the next one.",
            {"advantages[t] = later": "advantages[t] = delta"},
        ),
    ],
    "clipped_objective": [
        NORMALISED.written_as(
            {FIRST: "advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)"}
        ),
        Mistake(
            "returns the loss",
            "The sign is reversed. Libraries minimise its negative, but this is the objective.",
            {"terms.mean()": "-terms.mean()"},
        ),
        Mistake(
            "sum in place of mean",
            "The terms are added up. The objective is their mean.",
            {"terms.mean()": "terms.sum()"},
        ),
        Mistake(
            "always clipped",
            "The clipped term is used even where the other is smaller. A change for the worse "
            "counts in full.",
            {SMALLER: "clipped * advantages"},
        ),
        Mistake(
            "takes the larger term",
            "The objective takes the smaller term. The larger belongs to code that negates both.",
            {"np.minimum(": "np.maximum("},
        ),
        Mistake(
            "smaller ratio, not smaller term",
            "The ratios are compared before they are multiplied. A negative advantage reverses "
            "their order.",
            {SMALLER: "np.minimum(ratios, clipped) * advantages"},
        ),
        Mistake(
            "smaller of the two means",
            "The terms are averaged before they are compared. Each step takes its own smaller one.",
            {SMALLER: "min((ratios * advantages).mean(), (clipped * advantages).mean())"},
        ),
        Mistake(
            "ratio upside down",
            "The ratio is the old chance over the new. It should be the new over the old.",
            {RATIOS: "np.exp(old_log_chances - log_chances)"},
        ),
        Mistake(
            "logs taken for chances",
            "The arguments are logarithms. The ratio is the exponential of their difference.",
            {RATIOS: "log_chances / old_log_chances"},
            {RATIOS: "log_chances - old_log_chances"},
        ),
        Mistake(
            "tiny chances divided",
            "Each log is turned into a chance first, and tiny ones give 0 / 0. Subtract the logs.",
            {RATIOS: "np.exp(log_chances) / np.exp(old_log_chances)"},
        ),
        Mistake(
            "epsilon not passed on",
            "The ratio is clipped to [0.8, 1.2], whatever epsilon is.",
            {FIRST: "epsilon = 0.2"},
        ),
        instead(
            "the unclipped objective",
            "Where does epsilon come in?",
            {SMALLER: "ratios * advantages"},
        ),
    ],
}

EXPLANATIONS = {
    "corridor": (
        "The best policy that treats all cells alike goes right 59% of the time. An "
        "epsilon-greedy one can only do so 5% or 95% of the time."
    ),
    "baseline": (
        "The log-gradient averages to 0 over a state's actions, and so does any multiple of it "
        "that does not depend on the action. A baseline near the return makes each update smaller."
    ),
    "critic": (
        "An error in the current state's value is the same for all its actions, and averages out. "
        "An error in the next state's value favours the actions that lead there."
    ),
    "lam": (
        "In the sum of discounted TD errors, each later value is added once and subtracted once. "
        "What is left is the rewards, and the first value."
    ),
    "clipping": (
        "A bad action has already lost more than a fifth of its chance, so the clipped term is the "
        "smaller, and it is constant. A change for the worse is never clipped."
    ),
}
