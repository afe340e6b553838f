#!/usr/bin/env python3
"""Prints the README's chart, as SVG, from the results that scripts/bench wrote on an NVIDIA GPU."""

import argparse
import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path


@dataclass(frozen=True)
class Row:
    label: str
    benchmark: str
    figure: str
    peers: tuple[str, ...]


CUDA_FORMS = ("CUDA", "CUDA, pinning each time", "CUDA, already pinned")
OFFLOADS = [
    Row("upload 1 GiB", "copy", "upload 1024 MiB, malloc", CUDA_FORMS),
    Row("download 1 GiB", "copy", "download 1024 MiB, malloc", CUDA_FORMS),
    Row("saxpy, there and back", "launch", "saxpy of 2^26 from malloc and back", CUDA_FORMS),
    Row("saxpy, 4 host threads", "launch", "the same with 4 threads", CUDA_FORMS),
]
KERNELS = [
    Row("histogram", "histogram", "histogram 2^28 u32", ("CUB",)),
    Row("sort", "sort", "sort 2^28 u32", ("CUB",)),
    Row("prefix sum", "passes", "scan 2^28", ("CUB",)),
    Row("sum", "passes", "sum 2^28", ("CUB",)),
    Row("select", "passes", "select 2^28", ("CUB",)),
    Row("sort of pairs", "sort", "sort 2^28 u32 pairs", ("CUB",)),
    Row("f16 matrix product", "gemm", "f16 NN 4096x4096x4096", ("cuBLAS",)),
    Row("f32 matrix product", "gemm", "f32 NN 4096x4096x4096", ("cuBLAS",)),
    Row("f64 matrix product", "gemm", "f64 NN 4096x4096x4096", ("cuBLAS",)),
]
COLOURS = ("#1f5fa8", "#6aa3dd", "#b6bec8")
WIDTH, HEIGHT, TOP, PLOT_HEIGHT, BAR = 860, 296, 54, 192, 12


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style}>{escape(words)}</text>'


def ratio_of(results: Path, row: Row, peer: str) -> float:
    path = results / f"{row.benchmark}.json"
    for figure in json.loads(path.read_text())["figures"]:
        if figure["name"] == row.figure and figure.get("baseline") == peer:
            return float(figure["ratio"])
    raise ValueError(f"{path} does not set '{row.figure}' beside {peer}")


def panel(results: Path, title: str, rows: list[Row], left: int, width: int) -> list[str]:
    ratios = [[ratio_of(results, row, peer) for peer in row.peers] for row in rows]
    axis = left + 140
    scale = (width - 180) / math.ceil(max(ratio for values in ratios for ratio in values))
    level = f"{axis + scale:.0f}"
    parts = [text(left, TOP - 10, title, ' font-weight="bold"')]
    parts.append(f'<path d="M{level} {TOP}v{PLOT_HEIGHT}" stroke="#444" stroke-dasharray="3"/>')
    for index, (row, values) in enumerate(zip(rows, ratios)):
        middle = TOP + (index + 0.5) * PLOT_HEIGHT / len(rows)
        parts.append(text(axis - 8, middle + 4, row.label, ' text-anchor="end"'))
        for place, (ratio, colour) in enumerate(zip(values, COLOURS)):
            y = middle + (place - len(values) / 2) * (BAR + 1)
            parts.append(f'<rect x="{axis}" y="{y:.0f}" width="{ratio * scale:.0f}" height="{BAR}" fill="{colour}"/>')
            parts.append(text(axis + max(ratio, 1) * scale + 5, y + BAR - 2, f"{ratio:.2f}x"))
    return parts


def chart(results: Path) -> str:
    device = json.loads((results / "copy.json").read_text())["device"]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12">',
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
        text(12, 20, f"Ferry's speed over its peer's, on an {device}. The dashed line is a tie.", ' font-size="14"'),
        *panel(results, "From malloc memory, beside CUDA", OFFLOADS, 12, 480),
        *panel(results, "On the device, beside CUB and cuBLAS", KERNELS, 500, 360),
    ]
    keys = ("CUDA from malloc memory", "pinning it each time", "from memory that is already pinned")
    for x, key, colour in zip((12, 204, 360), keys, COLOURS):
        parts.append(f'<rect x="{x}" y="{HEIGHT - 30}" width="{BAR}" height="{BAR}" fill="{colour}"/>')
        parts.append(text(x + BAR + 5, HEIGHT - 20, key))
    return "\n".join([*parts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    try:
        print(chart(parser.parse_args().results))
    except (OSError, ValueError, KeyError) as error:
        sys.exit(f"Cannot draw the chart: {error}")


if __name__ == "__main__":
    main()
