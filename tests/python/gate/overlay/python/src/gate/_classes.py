from . import _runtime
from ._api import GateBase


class Gate(GateBase):
    def pair(self) -> tuple["Gate", "Gate"]:
        return self, self.copy(0)


class Manager(_runtime.Manager):
    def gate(self) -> Gate:
        return Gate(manager=self)
