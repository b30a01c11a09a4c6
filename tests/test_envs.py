"""The environments keep Gymnasium's contract and agree with their models and with Gymnasium's."""

import doctest
import importlib
import inspect
import math
import pkgutil
from collections import Counter
from functools import cache

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.toy_text import blackjack as their_blackjack
from gymnasium.utils.env_checker import check_env

import shared
from shared import Misuse, Step, envs, rollout, rollouts

SEED = 0
LEFT, RIGHT = 0, 1
BASES = (envs.Env, envs.World, envs.Tabular)
EXPORTED = {
    name: kind
    for name in envs.__all__
    if inspect.isclass(kind := getattr(envs, name))
    and issubclass(kind, gym.Env)
    and kind not in BASES
}
TABULAR = [name for name, kind in EXPORTED.items() if issubclass(kind, envs.Tabular)]
# Any other environment is built without arguments, so a new one is tested once it is exported.
BUILDERS = {
    "BernoulliBandit": lambda: envs.BernoulliBandit([0.2, 0.7], 20),
    "GaussianBandit": lambda: envs.GaussianBandit([0.2, -0.7], 20),
    "MarsRover": lambda: envs.MarsRover(slip=0.2, noise=0.5),
    "Recorder": lambda: envs.Recorder(envs.RandomMDP()),
    # One-step episodes: check_env resets in mid-episode, which a script refuses on purpose.
    "Scripted": lambda: envs.Scripted(2, 2, [([0, 1], [1.0], "terminated")] * 50),
}


def build(name):
    return BUILDERS.get(name, EXPORTED[name])()


def legal_actions(env, state):
    if isinstance(env, envs.TicTacToe):
        return list(env.afterstates(state))
    return list(range(env.n_actions))


def play(env, seed=SEED, as_type=int):
    """Reset, play random legal actions to the end, and return what each step gave."""
    rng = np.random.default_rng(seed)
    state, _ = env.reset(seed=seed)
    results = []
    while not (results and any(results[-1][2:4])):
        actions = legal_actions(env, state)
        results.append(env.step(as_type(actions[rng.integers(len(actions))])))
        state = results[-1][0]
    return results


def assert_frequencies(counts, chances):
    """By Chernoff's bound, a correct sampler fails each comparison with chance below 2e-8."""
    n = sum(counts.values())
    assert all(chances[outcome] > 1e-12 for outcome in counts), "an impossible outcome was drawn"
    for outcome in np.flatnonzero(np.asarray(chances) > 1e-12):
        seen, chance = counts[outcome] / n, chances[outcome]
        divergence = sum(
            p * math.log(p / q) for p, q in [(seen, chance), (1 - seen, 1 - chance)] if p
        )
        assert n * divergence < math.log(1e8), f"outcome {outcome}: {seen} against {chance}"


def assert_sampler_matches_model(env, n_pairs=12, n=2000):
    P, R = env.model()
    pairs = [(s, a) for s in range(env.n_states) for a in legal_actions(env, s)]
    env.reset(seed=SEED)
    for index in np.random.default_rng(SEED).permutation(len(pairs))[:n_pairs]:
        state, action = pairs[index]
        counts, rewards = Counter(), []
        for _ in range(n):
            env.reset(options={"state": state})
            after, reward, terminated, _, _ = env.step(action)
            counts[env.n_states if terminated else after] += 1
            rewards.append(reward)
        assert_frequencies(counts, [*P[state, action], 1 - P[state, action].sum()])
        standard_error = np.std(rewards, ddof=1) / math.sqrt(n)
        assert np.mean(rewards) == pytest.approx(R[state, action], abs=5 * standard_error + 1e-9)


# The contract


def test_every_environment_defined_in_the_package_is_exported():
    defined = {
        kind
        for module in pkgutil.iter_modules(envs.__path__, "shared.envs.")
        for kind in vars(importlib.import_module(module.name)).values()
        if inspect.isclass(kind) and issubclass(kind, gym.Env) and kind.__module__ == module.name
    }
    parents = {parent for kind in defined for parent in kind.__mro__[1:]}
    assert set(BUILDERS) < set(EXPORTED)
    assert defined - parents <= set(EXPORTED.values())


@pytest.mark.filterwarnings("ignore:.*not having a spec", "ignore:.*from the unwrapped version")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPORTED)
def test_gymnasium_contract(name):
    env = build(name)
    env.action_space.seed(SEED)
    check_env(env)
    assert env.render_mode == "ansi"
    assert isinstance(env.render(), str) and env.render().strip()


@pytest.mark.parametrize("name", TABULAR)
def test_rendering_tells_every_state_apart(name):
    env = build(name)
    pictures = set()
    for state in range(env.n_states):
        assert env.reset(options={"state": state}) == (state, {})
        pictures.add(env.render())
    assert len(pictures) == env.n_states


@pytest.mark.parametrize("name", EXPORTED)
@pytest.mark.parametrize("as_type", [np.int64, np.int32, np.uint8])
def test_numpy_integers_play_like_ints(name, as_type):
    assert play(build(name), as_type=as_type) == play(build(name))


@pytest.mark.parametrize("name", EXPORTED)
def test_illegal_action_is_named_and_changes_nothing(name):
    env, twin = build(name), build(name)
    env.reset(seed=SEED)
    twin.reset(seed=SEED)
    legal = "0, 1" if env.n_actions > 1 else r"0\]"
    for action in [-1, env.n_actions, 0.5, "left", None, [0], np.array([0, 1])]:
        with pytest.raises(Misuse, match=rf"not a legal action.*integers \[{legal}") as error:
            env.step(action)
        assert error.value.rule == "illegal action"
        assert repr(action) in str(error.value)
    assert env.step(0) == twin.step(0)


def test_an_occupied_cell_is_illegal():
    env = envs.TicTacToe()
    env.reset(seed=SEED)
    env.step(4)
    with pytest.raises(Misuse, match="4 is not a legal action"):
        env.step(4)


@pytest.mark.parametrize("name", EXPORTED)
def test_step_needs_a_running_episode(name):
    env = build(name)
    with pytest.raises(Misuse, match=r"called before reset\(\)"):
        env.step(0)
    first = play(env)
    ending = "terminated" if first[-1][2] else "was truncated"
    with pytest.raises(Misuse, match=f"called after the episode {ending}"):
        env.step(0)
    assert play(env) == first


def test_time_limit_truncates_and_starts_again_at_each_reset():
    env = envs.MarsRover(max_steps=2)
    for _ in range(2):
        env.reset()
        assert [env.step(LEFT)[2:4] for _ in range(2)] == [(False, False), (False, True)]
        with pytest.raises(Misuse, match="called after the episode was truncated"):
            env.step(LEFT)
    env.reset(options={"state": 1})
    assert [env.step(LEFT)[2:4] for _ in range(2)] == [(False, False), (True, True)]


@pytest.mark.parametrize("state", [-1, 7, 0.5, "s1"])
def test_illegal_start_is_refused(state):
    with pytest.raises(Misuse, match="the states are 0 to 6"):
        envs.MarsRover().reset(options={"state": state})


@pytest.mark.parametrize(
    ("ending", "flags"),
    [("terminated", (True, False)), ("truncated", (False, True)), ("both", (True, True))],
)
def test_a_script_is_played_once_and_in_full(ending, flags):
    env = envs.Scripted(3, 2, [([2, 0, 1], [1.0, 2.0], ending)], bonus=[[0, 10], [0, 0], [0, 0]])
    assert env.reset() == (2, {})
    assert env.step(1) == (0, 1.0, False, False, {})
    with pytest.raises(Misuse, match="had not ended"):
        env.reset()
    assert env.step(1) == (1, 2.0 + 10, *flags, {})
    env.reset()
    with pytest.raises(Misuse, match="Episode 2 was started"):
        env.step(0)


# Samplers and models


@pytest.mark.parametrize("name", TABULAR)
def test_chances_sum_to_one(name):
    env = build(name)
    for state in range(env.n_states):
        for action in legal_actions(env, state):
            chances = [outcome.chance for outcome in env.outcomes(state, action)]
            assert min(chances) >= 0 and math.isclose(sum(chances), 1), (state, action)


@pytest.mark.parametrize("name", TABULAR)
def test_sampler_agrees_with_model(name):
    assert_sampler_matches_model(build(name))


def test_worlds_with_other_arguments_do_not_share_a_sampler():
    for env in [envs.RandomMDP(1), envs.RandomMDP(2), envs.MarsRover(0.1), envs.MarsRover(0.9)]:
        assert_sampler_matches_model(env, n=300)


def test_changing_one_world_leaves_its_twin_alone():
    changed, twin = envs.MarsRover(max_steps=99), envs.MarsRover(max_steps=99)
    changed.slip = 1.0
    changed.reset()
    twin.reset()
    assert twin.step(RIGHT)[0] == 4


@pytest.mark.parametrize("name", TABULAR)
def test_starts_follow_their_chances(name):
    env = build(name)
    env.reset(seed=SEED)
    chances = env.start_chances() or [state == env.start for state in range(env.n_states)]
    assert_frequencies(Counter(env.reset()[0] for _ in range(5000)), chances)


def test_maximization_bias_pays_a_unit_normal_in_b():
    env, n = envs.MaximizationBias(), 10_000
    episodes = rollouts(env, env.uniform_policy(), n, np.random.default_rng(SEED), start=env.B)
    rewards = [step.reward for (step,) in episodes]
    assert np.mean(rewards) == pytest.approx(-0.1, abs=4 / math.sqrt(n))
    assert np.var(rewards) == pytest.approx(1, abs=4 * math.sqrt(2 / n))


def test_tiger_is_heard_as_its_model_says_and_punishes_its_own_door():
    env = envs.Tiger()
    _, O = env.pomdp()
    env.reset(seed=SEED)
    heard = [Counter(), Counter()]
    for door in [0, 1] * 1000:
        env.reset()
        tiger = env.state
        observation, *rest = env.step(env.LISTEN)
        heard[tiger][observation] += 1
        assert rest == [-1, False, False, {}]
        assert env.step(env.OPEN_LEFT + door)[1:3] == (-100 if door == tiger else 10, True)
    assert_frequencies(Counter({tiger: heard[tiger].total() for tiger in (0, 1)}), [0.5, 0.5])
    for tiger in (0, 1):
        assert_frequencies(heard[tiger], O[env.LISTEN, tiger])


def test_an_afterstate_is_the_board_with_the_move_made():
    env = envs.TicTacToe()
    boards = {}
    for state in range(env.n_states):
        env.reset(options={"state": state})
        cells = env.render().split()
        assert list(env.afterstates(state)) == [i for i in range(9) if cells[i] == "."]
        for action, after in env.afterstates(state).items():
            board = (*cells[:action], "X", *cells[action + 1 :])
            assert boards.setdefault(after, board) == board
    assert sorted(boards) == list(range(env.n_afterstates))
    assert len(set(boards.values())) == env.n_afterstates


# Recorder and rollouts


def test_recorder_keeps_each_episode_that_has_a_step():
    env = envs.Recorder(envs.MarsRover(max_steps=3))
    env.reset()
    env.reset(options={"state": 5})
    env.step(np.int64(RIGHT))
    with pytest.raises(Misuse):
        env.step(2)
    env.step(LEFT)
    env.reset()
    for action in (LEFT, LEFT, RIGHT):
        env.step(action)
    assert [(start, chosen) for start, chosen, _ in env.log] == [(5, True), (3, False)]
    env.reset()
    assert env.episodes == [
        [Step(5, RIGHT, 0, 6, False), Step(6, LEFT, 10, 6, True)],
        [Step(3, LEFT, 0, 2, False), Step(2, LEFT, 0, 1, False), Step(1, RIGHT, 0, 2, False)],
    ]
    assert (env.returns, env.lengths) == ([10, 0], [2, 3])
    assert type(env.episodes[0][0].action) is int


def test_recorder_offers_what_its_world_offers():
    world = envs.TicTacToe()
    env = envs.Recorder(world)
    assert env.afterstates(1) == world.afterstates(1)
    assert not hasattr(env, "pomdp")


def test_recorder_around_a_gymnasium_environment():
    env = envs.Recorder(gym.make("FrozenLake-v1", is_slippery=False, max_episode_steps=7))
    left, down, right = 0, 1, 2
    for actions in [[down, down, right, down, right, right], [right, down], [left] * 7]:
        env.reset(seed=SEED)
        for action in actions:
            env.step(action)
    assert (env.returns, env.lengths) == ([1, 0, 0], [6, 2, 7])
    assert [step.state for step in env.episodes[0]] == [0, 4, 8, 9, 13, 14]
    assert [episode[-1] for episode in env.episodes] == [
        Step(14, right, 1, 15, True),
        Step(1, down, 0, 5, True),
        Step(0, left, 0, 0, False),
    ]


@pytest.mark.parametrize(
    "make",
    [lambda: envs.RandomMDP(max_steps=4), lambda: gym.make("FrozenLake-v1", max_episode_steps=4)],
    ids=["ours", "gymnasium"],
)
def test_rollouts_log_what_happened_and_depend_only_on_rng(make):
    env = envs.Recorder(make())
    policy = np.full((env.observation_space.n, env.action_space.n), 1 / env.action_space.n)
    episodes = rollouts(env, policy, 100, np.random.default_rng(SEED))
    assert len(episodes) == 100 and episodes == env.episodes
    assert {episode[-1].terminated for episode in episodes} == {True, False}
    assert all(episode[-1].terminated or len(episode) == 4 for episode in episodes)
    assert rollouts(env, policy, 100, np.random.default_rng(SEED)) == episodes
    assert rollouts(env, policy, 100, np.random.default_rng(SEED + 1)) != episodes


def test_rollouts_follow_the_policy():
    policy = np.array([[0.7, 0.3, 0.0], [0.0, 0.1, 0.9]])
    episodes = rollouts(envs.RandomMDP(n_states=2), policy, 1000, np.random.default_rng(SEED))
    for state, chances in enumerate(policy):
        actions = Counter(step.action for e in episodes for step in e if step.state == state)
        assert_frequencies(actions, chances)


def test_rollout_from_a_chosen_start():
    episode = rollout(envs.MarsRover(), [[1, 0]] * 7, np.random.default_rng(SEED), start=0)
    assert episode == [Step(0, LEFT, 1, 0, True)]


# Gymnasium's own versions


def test_cliff_is_gymnasiums_cliff():
    ours, theirs = envs.CliffWalking(), gym.make("CliffWalking-v1").unwrapped
    assert ours.reset()[0] == theirs.reset()[0]
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    for state in range(ours.n_states):
        for action in range(ours.n_actions):
            ours.reset(options={"state": state})
            assert [(1, *ours.step(action)[:3])] == theirs.P[state][action], (state, action)


def test_blackjack_is_gymnasiums_blackjack(monkeypatch):
    """Exactly, not by sampling: Gymnasium's game is dealt every card that it could draw."""
    # sab=False: like ours, it then treats a natural as any other 21.
    ours, theirs = envs.Blackjack(), gym.make("Blackjack-v1", sab=False).unwrapped
    deck, stacked = their_blackjack.deck, []
    monkeypatch.setattr(their_blackjack, "draw_card", lambda rng: stacked.pop())

    def step(player, dealer, action, cards=()):
        theirs.player, theirs.dealer, stacked[:] = list(player), list(dealer), cards
        return theirs.step(action)

    def plus(hand, card):
        """All that matters of a hand is its sum and whether it has an ace, so merge the rest."""
        cards = [*hand, card]
        return (1, sum(cards) - 1) if 1 in cards else (sum(cards),)

    @cache
    def stick(player, dealer):
        try:
            return step(player, dealer, ours.STICK)[1]
        except IndexError:  # the dealer wants another card
            return sum(stick(player, plus(dealer, card)) for card in deck) / len(deck)

    @cache
    def deal(player):
        """The chance of each state, when the player hits below 12."""
        total, usable = their_blackjack.sum_hand(player), their_blackjack.usable_ace(player)
        if total < 12:
            return sum(deal(plus(player, card)) for card in deck) / len(deck)
        states = [ours.encode(total, dealer, usable) for dealer in deck]
        return np.bincount(states, minlength=ours.n_states) / len(deck)

    P, R = np.zeros((200, 2, 200)), np.zeros((200, 2))
    for state in range(200):
        total, dealer, usable = ours.decode(state)
        player = (1, total - 11) if usable else (total,)
        R[state, ours.STICK] = stick(player, (dealer,))
        for card in deck:
            seen, reward, terminated, _, _ = step(player, (dealer,), ours.HIT, [card])
            R[state, ours.HIT] += reward / len(deck)
            if not terminated:
                P[state, ours.HIT, ours.encode(*seen)] += 1 / len(deck)
    for found, expected in zip(ours.model(), (P, R), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-12)
    np.testing.assert_allclose(ours.start_chances(), deal(()), atol=1e-12)


def test_doctests():
    names = ["shared", *(m.name for m in pkgutil.walk_packages(shared.__path__, "shared."))]
    results = [doctest.testmod(importlib.import_module(name), verbose=False) for name in names]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
