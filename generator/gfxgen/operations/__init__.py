"""What the headers offer, as values. There is one module for each group, and verify has a check for each kind."""

from collections.abc import Iterable

from gfxgen.operations import access, atomic, barrier, buffer, constant, copy, fence, wait
from gfxgen.operations.base import Operation

# The public headers that each brings with it.
_INCLUDES = {
    "non_caching": ["fence"],
    "atomic": ["non_caching"],
    "fence": ["cache_policy"],
    "waitcnt": ["fence"],
    "sync": ["waitcnt"],
    "dynamic_buffer": ["waitcnt"],
}


def by_header() -> dict[str, list[Operation]]:
    """By the header that offers it, without .hpp."""
    return {
        "cache_policy": [*constant.of_policies()],
        "non_caching": [*access.operations()],
        "atomic": [*atomic.operations()],
        "fence": [*fence.operations()],
        "waitcnt": [*map(Operation, wait.Wait)],
        "sync": [*map(Operation, barrier.Barrier)],
        "wave": [Operation(constant.Constant.WAVE_SIZE)],
        "device_info": [Operation(constant.Constant.FIND_DEVICE), Operation(constant.Constant.CACHE_TYPE)],
        "dynamic_buffer": [*buffer.operations(), *copy.operations()],
    }


def offered_by(headers: Iterable[str]) -> list[str]:
    """Those of `by_header` that a program has once it includes these."""
    found = list(headers)
    for header in found:
        found += _INCLUDES.get(header, [])
    return [header for header in by_header() if header in found or "gfxgen" in found]
