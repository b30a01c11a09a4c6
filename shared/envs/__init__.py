"""The course's worlds, as Gymnasium environments."""

from shared.envs.blackjack import Blackjack
from shared.envs.chains import MarsRover, MaximizationBias, RandomWalk
from shared.envs.grids import CliffWalking, WindyGridworld
from shared.envs.random_mdp import RandomMDP
from shared.envs.recorder import Recorder
from shared.envs.scripted import Scripted
from shared.envs.tabular import Outcome, Tabular
from shared.envs.tic_tac_toe import TicTacToe
from shared.envs.tiger import Tiger
from shared.envs.world import AfterstateEnv, Env, World

__all__ = [
    "AfterstateEnv",
    "Blackjack",
    "CliffWalking",
    "Env",
    "MarsRover",
    "MaximizationBias",
    "Outcome",
    "RandomMDP",
    "RandomWalk",
    "Recorder",
    "Scripted",
    "Tabular",
    "TicTacToe",
    "Tiger",
    "WindyGridworld",
    "World",
]
