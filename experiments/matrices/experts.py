"""Writes the bytes that ranks send to the experts of one layer, with one expert to a rank.

Each 32 ranks hold one copy of the layer. A rank has 256 tokens of 2 KiB, and expert e of its copy gets
a share of them in proportion to 1 / (e + 4). So the busiest has about nine times the load of the idlest.
"""

from pathlib import Path

weights = [1 / (expert + 4) for expert in range(32)]
shares = [2048 * round(256 * weight / sum(weights)) for weight in weights]
for ranks in (32, 128):
    rows = [
        [shares[to % 32] * (to // 32 == own // 32) for to in range(ranks)] for own in range(ranks)
    ]
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    Path(__file__).with_name(f"experts-{ranks}.csv").write_text(text)
