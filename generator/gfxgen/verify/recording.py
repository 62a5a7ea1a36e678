"""Memory that keeps a list of its accesses, for what a call did and for what the manual says that it does."""

from gfxgen.isa.executor.memory import Event, Memory, Place


class Recording(Memory):
    def __init__(self) -> None:
        super().__init__()
        self.events: list[Event] = []

    def load(self, place: Place, address: int, size: int) -> int:
        self.events.append(Event("load", place, address, size))
        return self.peek(place, address, size)

    def store(self, place: Place, address: int, size: int, value: int, operation: str = "store") -> None:
        self.events.append(Event(operation, place, address, size))
        self.poke(place, address, size, value)
