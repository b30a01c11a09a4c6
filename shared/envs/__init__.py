"""The course's worlds, as Gymnasium environments."""

from shared.envs.approximate import Baird, LongWalk
from shared.envs.bandits import BernoulliBandit, GaussianBandit
from shared.envs.blackjack import Blackjack
from shared.envs.chains import MarsRover, MaximizationBias, RandomWalk
from shared.envs.corridor import ShortCorridor
from shared.envs.grids import CliffWalking, WindyGridworld
from shared.envs.mazes import DynaMaze
from shared.envs.nineteen_walk import NineteenWalk
from shared.envs.random_mdp import RandomMDP
from shared.envs.recorder import Recorder
from shared.envs.scripted import Scripted
from shared.envs.tabular import Outcome, Tabular
from shared.envs.tic_tac_toe import TicTacToe
from shared.envs.tiger import Tiger
from shared.envs.world import AfterstateEnv, Env, World

__all__ = [
    "AfterstateEnv",
    "Baird",
    "BernoulliBandit",
    "Blackjack",
    "CliffWalking",
    "DynaMaze",
    "Env",
    "GaussianBandit",
    "LongWalk",
    "MarsRover",
    "MaximizationBias",
    "NineteenWalk",
    "Outcome",
    "RandomMDP",
    "RandomWalk",
    "Recorder",
    "Scripted",
    "ShortCorridor",
    "Tabular",
    "TicTacToe",
    "Tiger",
    "WindyGridworld",
    "World",
]
