"""The judges of homework 3's tasks. One is a closed form and one only plays, so neither learns."""

from numpy.random import Generator

from assignments.cases import between
from autograder.authoring import Miss, Proxy, Rng, numbers
from shared import Step

N_CAVES, N_ROOMS, N_DOORS, N_TRIES = 60, 7, 3, 9


def ledge_cost(ledge: int, penalty: float, epsilon: float) -> float:
    stays = 1 - epsilon / 2
    return sum(stays**cell for cell in range(1, ledge + 1)) + (1 - stays**ledge) * penalty


def changes_its_mind(solve: Proxy, rng: Generator) -> None:
    """Makes Sarsa take the ledge with the lower epsilon, and the detour with the higher."""
    for percent in rng.permutation(range(1, 9))[:6].tolist():
        ledge, low, high = between(rng, 3, 6), percent / 100, round(percent * 0.0105, 6)
        detour = 2 * ledge + between(rng, 0, 6)
        answer = solve(ledge=ledge, detour=detour, low=low, high=high)
        penalty = float(numbers(answer, "The penalty", low=detour + 1))
        bold, wary = ledge_cost(ledge, penalty, low), ledge_cost(ledge, penalty, high)
        if not bold < detour < wary:
            raise Miss(
                f"With this penalty, Sarsa values the ledge at {-bold:.5g} with epsilon = {low:g} "
                f"and at {-wary:.5g} with epsilon = {high:g}. The detour is worth {-detour}."
            )


def cave(rng: Generator) -> dict[tuple[int, int], Step]:
    """What lies behind each door of each room."""
    rooms, doors = [0, *rng.permutation(range(1, N_ROOMS)).tolist()], {}
    for depth, room in enumerate(rooms, 1):
        for door in range(N_DOORS):
            coins = round(float(rng.uniform(0.5, 1)) * depth**2, 1)
            doors[room, door] = Step(room, door, coins, room, True)
        if depth < N_ROOMS:
            door = int(rng.integers(N_DOORS))
            doors[room, door] = Step(room, door, 0.0, rooms[depth], False)
    return doors


def finds_treasure(solve: Proxy, rng: Generator) -> list[float]:
    """Brings enough treasure out of unseen caves, after nine tries in each."""
    scores = []
    for _ in range(N_CAVES):
        doors, seen = cave(rng), dict[Step, None]()
        for n_tries in range(N_TRIES, -1, -1):
            sizes = {"n_states": N_ROOMS, "n_actions": N_DOORS}
            answer = solve(list(seen), **sizes, n_tries=n_tries, rng=Rng(0))
            actions = numbers(answer, "The actions", (N_ROOMS,), 0, N_DOORS - 1, whole=True)
            seen[step := doors[0, actions[0]]] = None
            while not step.terminated:
                seen[step := doors[step.next_state, actions[step.next_state]]] = None
        scores.append(step.reward / max(one.reward for one in doors.values()))
    return scores
