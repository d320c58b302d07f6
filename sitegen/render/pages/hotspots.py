"""Files and folders by open issues, as a treemap and as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sitegen.analysis.hotspots import Hotspot, hot_folders
from sitegen.model.scales import worst
from sitegen.render.catalog import Catalog
from sitegen.render.page import Page, paged
from sitegen.render.words import clip, severity_phrase
from sitegen.text.phrases import counted

# Divides a rectangle among sizes, in pieces that are close to square.


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float


def tile(sizes: Sequence[int], box: Box) -> list[Box]:
    """A box for each positive size, in order: halve the weight, cut across the longer side, and go on."""
    if len(sizes) < 2:
        return [box] * len(sizes)
    total = sum(sizes)
    cut = min(range(1, len(sizes)), key=lambda count: abs(2 * sum(sizes[:count]) - total))
    share = sum(sizes[:cut]) / total
    # Names are written across, so wide pieces are worth more than tall ones.
    if box.width > 1.6 * box.height:
        first = Box(box.x, box.y, box.width * share, box.height)
        second = Box(box.x + first.width, box.y, box.width - first.width, box.height)
    else:
        first = Box(box.x, box.y, box.width, box.height * share)
        second = Box(box.x, box.y + first.height, box.width, box.height - first.height)
    return tile(sizes[:cut], first) + tile(sizes[cut:], second)


# The page, and the tiles of its map.

_FOLDERS_DRAWN = 10
_FILES_DRAWN = 7
_FOLDERS_LISTED = 50
_FOLDERS_UNFOLDED = 10
# The map is laid out at these sizes, of which the page shows one; its widths then stretch to fit.
_MAPS = {"sg-map-wide": Box(0, 0, 1100, 460), "sg-map-narrow": Box(0, 0, 330, 600)}
_FOLDER_LABEL_HEIGHT = 22


@dataclass(frozen=True)
class Tile:
    name: str
    text: str
    query: dict[str, str]  # For the explorer.
    count: int
    kind: str  # The worst severity of a file, "none" for the rest of a folder's, or "sg-folder".
    box: Box


def pages(catalog: Catalog) -> Iterator[Page]:
    files = catalog.hot_files
    folders = hot_folders(files)
    placed = sum(file.counts.total() for file in files)
    view = {
        "maps": [(kind, size, list(_tiles(folders[:_FOLDERS_DRAWN], size))) for kind, size in _MAPS.items()],
        "folders_unfolded": _FOLDERS_UNFOLDED,
        "folders_drawn": min(len(folders), _FOLDERS_DRAWN),
        "folders": [(spot.path, spot.counts, len(spot.files)) for spot in folders[:_FOLDERS_LISTED]],
        "folder_count": len(folders),
        "placed": placed,
        "unplaced": catalog.open_counts.total() - placed,
        "most": files[0].counts.total() if files else 0,
    }
    yield from paged("hotspots/index.html", "hotspots.html", "Hotspots", files, view, size=100)


def _tiles(folders: list[Hotspot], size: Box) -> Iterator[Tile]:
    for folder, box in zip(folders, tile([spot.counts.total() for spot in folders], size), strict=True):
        name, query = clip(folder.path) or "Top folder", {"folder": folder.path or "/"}
        yield Tile(
            name, f"{name}\n{severity_phrase(folder.counts)}", query, folder.counts.total(), "sg-folder", box
        )
        top = _FOLDER_LABEL_HEIGHT if box.height > 2 * _FOLDER_LABEL_HEIGHT else 2
        inside = Box(box.x + 2, box.y + top, max(box.width - 4, 1), max(box.height - top - 2, 1))
        files = folder.files[:_FILES_DRAWN]
        sizes = [file.counts.total() for file in files]
        rest = folder.counts.total() - sum(sizes)
        parts = tile(sizes + [rest] * bool(rest), inside)
        if rest:
            others = counted(len(folder.files) - len(files), "more file")
            yield Tile(others, f"{name}\n{others}", query, rest, "none", parts[-1])
        for file, part in zip(files, parts, strict=False):
            text = f"{clip(file.path)}\n{severity_phrase(file.counts)}"
            name = clip(file.path.removeprefix(folder.path))
            yield Tile(name, text, {"path": file.path}, file.counts.total(), worst(file.counts), part)
