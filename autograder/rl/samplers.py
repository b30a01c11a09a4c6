"""A sampler as an argument. Each call gets a new one, which draws what the reference's does."""

from typing import Any

import shared
from autograder.values.adapter import Adapter, register


@register
class Sampler(Adapter):
    def accepts(self, value: Any) -> bool:
        return type(value).__name__ == "Sampler" and type(value).__module__ == "shared.sampler"

    def encode(self, value: Any) -> Any:
        return value.seed

    def decode(self, data: Any) -> Any:
        return shared.Sampler(data)

    def copy(self, value: Any, seed: int) -> Any:
        return shared.Sampler(value.seed)

    def imports(self, value: Any) -> str:
        return "from shared import Sampler"
