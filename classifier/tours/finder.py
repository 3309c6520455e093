"""The five models that find tours: those that ship, or those that curators have taught."""

import hashlib
from dataclasses import dataclass, fields
from functools import cache, cached_property

import numpy as np

from classifier.methods.examples import Learned
from classifier.trees import Trees, shipped


@dataclass(frozen=True)
class Finder:
    sieve: Trees  # might this text name a tour, by its own page?
    mentions: Trees  # does it, by the whole site?
    names: Trees  # is it the tour's proper name?
    pairs: Trees  # are these two entries one tour?
    groups: Trees  # is this group a real tour, and no repeat?

    @property
    def steps(self) -> dict[str, Trees]:
        return {step.name: getattr(self, step.name) for step in fields(self)}

    @cached_property
    def stamp(self) -> str:
        text = "".join(trees.to_json() for trees in self.steps.values())
        return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()

    def arrays(self) -> Learned:
        """As a stored version keeps it."""
        texts = {name: trees.to_json() for name, trees in self.steps.items()}
        texts["base"] = shipped_finder().stamp
        return {name: np.frombuffer(text.encode(), np.uint8) for name, text in texts.items()}

    @classmethod
    def from_arrays(cls, arrays: Learned) -> "Finder":
        """One that was taught under another release has other features, and gives way."""
        if not arrays or arrays["base"].tobytes().decode() != shipped_finder().stamp:
            return shipped_finder()
        return cls(*(Trees.from_json(arrays[step.name].tobytes()) for step in fields(cls)))


def shipped_finder() -> Finder:
    return _finder(*(shipped(f"tour_{step.name}") for step in fields(Finder)))


_finder = cache(Finder)  # so that its stamp is worked out once
