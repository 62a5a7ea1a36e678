"""What a code object says of how a kernel is launched."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import yaml

from gfxgen.errors import UserError
from gfxgen.isa.executor.image import read_descriptors
from gfxgen.isa.executor.rehearsal import Shape
from gfxgen.spec.instructions import instructions

# The compiler's limit for a kernel that states none.
_NO_LIMIT = 1024
_USUAL_THREADS = 256


class Launch(NamedTuple):
    """`lds_bytes` is 0 if it is not known. `sizes_at` is the offset of the workgroup's shape in the arguments."""

    most_threads: int = _NO_LIMIT
    required: Shape | None = None
    dimensions: int = 1
    wave_size: int | None = None
    lds_bytes: int = 0
    sizes_at: int | None = None

    def likely_shapes(self, *, has_rows: bool) -> Iterator[Shape]:
        """The likeliest first. A launch bound is taken to be the size, as it nearly always is."""
        threads = _USUAL_THREADS if self.most_threads == _NO_LIMIT else self.most_threads
        if self.required:
            yield self.required
        elif not has_rows:
            yield threads, 1, 1
            if self.most_threads == _NO_LIMIT:
                yield threads // 2, 1, 1
        elif self.lds_bytes:
            yield from ((width, threads // width, 1) for width in (16, 32, 64) if threads % width == 0)

    def arguments(self, shape: Shape) -> dict[int, int]:
        """By offset. The three sizes have 16 bits each, and the first remainder after them is zero."""
        return {} if self.sizes_at is None else {self.sizes_at: shape[0] | shape[1] << 16, self.sizes_at + 4: shape[2]}


def launch_of(metadata: Mapping[str, Any], descriptor: bytes) -> Launch:
    """Either may be empty. Hand-written metadata can hold anything, so what is not a number is passed over."""

    def number(fields: Any, key: str) -> int:
        value = fields.get(key) if isinstance(fields, Mapping) else None
        return value if isinstance(value, int) and value > 0 else 0

    def listed(key: str) -> list[Any]:
        return value if isinstance(value := metadata.get(key), list) else []

    keys, known = instructions().launch.metadata, instructions().launch
    arguments = [argument for argument in listed(keys.arguments) if isinstance(argument, Mapping)]
    offsets = {str(argument.get(keys.kind)): number(argument, keys.offset) for argument in arguments}
    sizes = [size for size in listed(keys.required) if isinstance(size, int) and 0 < size <= _NO_LIMIT]
    ids = int.from_bytes(descriptor[known.thread_ids_at :][:4], "little") & known.thread_ids.mask
    return Launch(
        min(number(metadata, keys.most_threads) or _NO_LIMIT, _NO_LIMIT),
        (sizes[0], sizes[1], sizes[2]) if len(sizes) == 3 else None,
        1 + (ids >> known.thread_ids.low),
        size if (size := number(metadata, keys.wave_size)) in (32, 64) else None,
        0 if keys.dynamic_lds in offsets else number(metadata, keys.lds_bytes),
        offsets.get(keys.sizes),
    )


def launches_in(text: str) -> dict[str, Launch]:
    """By kernel, from a compiler's assembly."""
    known, descriptors = instructions().launch, read_descriptors(text)
    found = re.search(r"^\s*\.amdgpu_metadata\s*$(.*?)^\s*\.end_amdgpu_metadata", text, re.MULTILINE | re.DOTALL)
    try:
        kernels = (
            {kernel[known.metadata.name]: kernel for kernel in yaml.safe_load(found[1])["amdhsa.kernels"]}
            if found
            else {}
        )
    except (yaml.YAMLError, LookupError, TypeError) as error:
        raise UserError(f"its kernels' metadata is damaged: {error}") from None
    return {
        name: launch_of(kernels.get(name, {}), b"")._replace(dimensions=1 + descriptor.get(known.thread_ids_name, 0))
        for name, descriptor in descriptors.items()
    }
