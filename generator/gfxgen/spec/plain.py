"""A part of a spec as lists, mappings and scalars, for JSON and YAML."""

from gfxgen.spec.values import Bits


def as_plain(value: object, *, with_defaults: bool) -> object:
    """What is empty is left out."""
    if isinstance(value, Bits):
        return str(value)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        defaults: dict[str, object] = {} if with_defaults else getattr(value, "_field_defaults", {})
        items = zip(value._fields, value, strict=True)
        value = {key: item for key, item in items if item != defaults.get(key)}
    if isinstance(value, dict):
        kept = {key: item for key, item in value.items() if item not in (None, (), {})}
        return {key: as_plain(item, with_defaults=with_defaults) for key, item in kept.items()}
    if isinstance(value, tuple | list):
        return [as_plain(item, with_defaults=with_defaults) for item in value]
    return value
