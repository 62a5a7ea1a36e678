"""Draws round trips against batch size, as SVG."""

_COLOURS = {"batch": "#0b6e4f", "cached": "#8d99ae", "volatile": "#e09f3e", "single": "#9e2a2b"}
_NAMES = {
    "batch": "load_batch",
    "cached": "cached loads",
    "volatile": "volatile",
    "single": "one asm and wait per load",
}


def chart(counts, sizes, target):
    parts = [f'<text x="20" y="24" font-weight="bold">Round trips for N 16-byte loads ({target}, static count)</text>']
    for place, (way, colour) in enumerate(_COLOURS.items()):
        y = 46 + 18 * place
        parts.append(
            f'<rect x="20" y="{y}" width="12" height="12" fill="{colour}"/>'
            f'<text x="38" y="{y + 11}">{_NAMES[way]}</text>'
        )
        for group, size in enumerate(sizes):
            # The last round trip is that of the store of the result.
            trips = counts[f"load_{way}_{size}"].round_trips - 1
            x, top = 30 + 140 * group + 28 * place, 260 - 12 * trips
            parts.append(f'<rect x="{x}" y="{top}" width="24" height="{12 * trips}" fill="{colour}"/>')
            parts.append(f'<text x="{x + 12}" y="{top - 4}" text-anchor="middle">{trips}</text>')
    parts += [
        f'<text x="{84 + 140 * group}" y="280" text-anchor="middle">N = {size}</text>'
        for group, size in enumerate(sizes)
    ]
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 295" font-family="sans-serif" font-size="13">'
    return "\n".join([frame, '<rect width="600" height="295" fill="white"/>', *parts, "</svg>\n"])
