"""Writes the bytes that ranks send to the experts of one layer, with one expert to a rank.

A rank has 8 tokens of 2 KiB for each expert on average, and expert e of n gets a share in proportion
to 1 / (1 + 8 e / n). So the busiest expert has about nine times the load of the idlest.
"""

from pathlib import Path

for ranks in (32, 128):
    weights = [1 / (1 + 8 * expert / ranks) for expert in range(ranks)]
    row = [2048 * round(8 * ranks * weight / sum(weights)) for weight in weights]
    text = (",".join(map(str, row)) + "\n") * ranks
    Path(__file__).with_name(f"experts-{ranks}.csv").write_text(text)
