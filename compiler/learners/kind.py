"""What a kind of weak learner tells the compiler. Each kind is the class `Learners` in the module of its tag."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ..features.kind import FeatureCode
from ..tables import Table


class Packed(NamedTuple):
    """Learners in a table, and the body of the loop over them. Unless it says otherwise, each is one `record`."""

    table: Table
    statements: str  # C for the learner whose turn it is; it gets a block of its own
    score: str  # C for that learner's score after those statements, as an int
    code_bytes: int  # on Cortex-M4
    cursor: str = "record"  # the variable that goes up by one for each learner
    first: str = ""  # the cursor's first value
    declarations: str = ""  # of the cursor, and whatever else the statements need

    @property
    def start(self) -> str:
        """C that goes before the loop."""
        return self.declarations or f"const {self.table.record} *record = {self.table.name};"

    @property
    def done(self) -> str:
        """C for how many learners the cursor has passed."""
        return f"(int)({self.cursor} - {self.first or self.table.name})"


class Printed(NamedTuple):
    """One learner as code."""

    statements: str
    code_bytes: int  # on Cortex-M4, without what `leaf` gave


class LearnerCode(ABC):
    """One pass's learners. Whatever their kind, each gives one of its `scores`."""

    runtime: tuple[str, ...] = ()  # files of runtime_c
    code_bytes = 0  # of those

    def __init__(self, features: FeatureCode) -> None:
        self.features = features

    def shape(self, learner: Any) -> int:
        """Learners of one shape waste no room in a table. `packed` must take any mixture all the same."""
        return len(learner.scores)

    @abstractmethod
    def packed(self, name: str, learners: Sequence[Any]) -> Packed:
        """Put learners in a table of that name."""

    def printed(self, learner: Any, leaf: Callable[[int], str]) -> Printed | None:
        """Code that ends in one `leaf(score)`, which is statements. None if a table is as quick."""
        return None
