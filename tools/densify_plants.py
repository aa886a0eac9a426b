#!/usr/bin/env python3
"""Makes dense training clouds from plants that were thinned by farthest point sampling. Needs numpy and scipy.

    densify_plants.py SPARSE.npy DENSE.npy [--points 16000] [--organs]

SPARSE.npy is shapes x points x 3, or x 4 with an organ label. DENSE.npy is float32, shapes x points x 3.

Such thinning leaves no point of the scan farther from a sample than the samples are from one another. So a triangle
whose circumcircle is about that small lies on the plant, and a larger one spans a gap. The surface is the outside of
those triangles (an alpha shape), which is one sheet on a thin leaf, two on a thick one and a tube on a stem.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
from conversion import run
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]

# Lengths are in units of the samples' spacing.
WITHIN_ORGAN = 1.15  # The largest circumradius of a triangle.
BETWEEN_ORGANS = 0.9
SOLID = 1.2  # A tetrahedron with a smaller circumradius is inside the plant.
STRAND = 1.8  # The longest edge along an organ too thin for triangles.
STRAND_RADIUS = 0.15
RIM = 0.15  # How far an organ's outline is beyond its outermost samples.
BULGE = 0.5  # Phong tessellation's shape factor.
NEIGHBOURS = 8
OVERSAMPLING = 2.5


def length(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def areas(corners: Floats) -> Floats:
    return length(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) / 2


def triangle_circumradii(corners: Floats) -> Floats:
    sides = length(corners - np.roll(corners, 1, axis=1))
    return sides.prod(axis=1) / np.maximum(4 * areas(corners), 1e-12)


def tetrahedron_circumradii(corners: Floats) -> Floats:
    edges = corners[:, 1:] - corners[:, :1]
    faces = np.cross(np.roll(edges, -1, axis=1), np.roll(edges, -2, axis=1))
    volumes = abs((edges[:, 0] * faces[:, 0]).sum(axis=1))
    return length((length(edges)[..., None] ** 2 * faces).sum(axis=1)) / np.maximum(2 * volumes, 1e-12)


def outer_triangles(points: Floats, organs: Floats) -> Indices:
    mesh = Delaunay(points)
    # The extra entry is for the neighbour -1, beyond the convex hull.
    solid = np.append(tetrahedron_circumradii(points[mesh.simplices]) < SOLID, False)
    first_visit = np.arange(len(mesh.simplices))[:, None] > mesh.neighbors
    buried = solid[:-1, None] & solid[mesh.neighbors]
    faces = mesh.simplices[:, [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]][first_visit & ~buried]
    limits = np.where(np.ptp(organs[faces], axis=1) == 0, WITHIN_ORGAN, BETWEEN_ORGANS)
    return faces[triangle_circumradii(points[faces]) < limits].astype(np.intp)


def strands(points: Floats, triangles: Indices) -> Indices:
    """Short edges between points that no triangle joins, as along a petiole or at the tip of a blade."""
    tree = KDTree(points)
    edges = tree.query_pairs(STRAND, output_type="ndarray")
    gabriel = tree.query(points[edges].mean(axis=1))[0] > 0.499 * length(points[edges[:, 0]] - points[edges[:, 1]])
    sides = np.sort(triangles[:, [[0, 1], [1, 2], [0, 2]]], axis=2)
    key = np.array([len(points), 1])
    exposed = np.bincount(triangles.ravel(), minlength=len(points))[edges].min(axis=1) < 3
    return edges[gabriel & exposed & ~np.isin(edges @ key, sides @ key)]


def vertex_normals(points: Floats, triangles: Indices) -> Floats:
    """Without a sign, since a sheet has no inside. Zero where no triangle touches."""
    corners = points[triangles]
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    moments = np.zeros((len(points), 3, 3))
    np.add.at(moments, triangles, (faces[:, :, None] * faces[:, None, :])[:, None])
    values, vectors = np.linalg.eigh(moments)
    return vectors[:, :, 2] * (values[:, 2:] > 0)


def widened(points: Floats, normals: Floats) -> Floats:
    """Moves out the points whose neighbours are all to one side: samples fall short of an outline, never beyond it."""
    outward = points - points[KDTree(points).query(points, NEIGHBOURS + 1)[1][:, 1:]].mean(axis=1)
    outward -= normals * (outward * normals).sum(axis=1, keepdims=True)
    return points + RIM * outward


def stratified(weights: Floats, count: int, random: np.random.Generator) -> Indices:
    totals = np.cumsum(weights)
    return np.searchsorted(totals, (np.arange(count) + random.random(count)) / count * weights.sum())


def sample_triangles(
    points: Floats, normals: Floats, triangles: Indices, count: int, random: np.random.Generator
) -> Floats:
    """The triangles bulge towards their corners' tangent planes, which keeps stems round."""
    chosen = triangles[stratified(areas(points[triangles]), count, random)]
    weights = random.dirichlet(np.ones(3), count)
    flat = np.einsum("nc,nci->ni", weights, points[chosen])
    heights = np.einsum("nci,nci->nc", points[chosen] - flat[:, None], normals[chosen])
    return flat + BULGE * np.einsum("nc,nci->ni", weights * heights, normals[chosen])


def sample_strands(ends: Floats, count: int, random: np.random.Generator) -> Floats:
    start, end = ends[stratified(length(ends[:, 1] - ends[:, 0]), count, random)].transpose(1, 0, 2)
    across = np.cross(end - start, random.normal(size=(count, 3)))
    return start + random.random((count, 1)) * (end - start) + STRAND_RADIUS * across / length(across)[:, None]


def evened(points: Floats, count: int) -> Floats:
    """Drops one of each closest pair until `count` points remain."""
    while len(points) > count:
        distances, nearest = (column[:, 1] for column in KDTree(points, balanced_tree=False).query(points, 2))
        crowded = np.flatnonzero(nearest <= np.arange(len(points)))
        surplus = min(len(points) - count, 1 + len(points) // 5)
        points = np.delete(points, crowded[np.argsort(distances[crowded])[:surplus]], axis=0)
    return points


def densify(plant: Floats, count: int) -> Floats:
    """Returns count x 4 in random order; the last column is the nearest sample's organ, or 0 without labels."""
    random = np.random.default_rng(0)
    organs = plant[:, 3] if plant.shape[1] > 3 else np.zeros(len(plant))
    tree = KDTree(plant[:, :3])
    spacing = np.median(tree.query(plant[:, :3], 2)[0][:, 1])
    if spacing == 0:
        raise ValueError("most points of a plant are repeated, so it was not thinned by farthest point sampling")
    points = plant[:, :3] / spacing
    triangles = outer_triangles(points, organs)
    edges = strands(points, triangles)
    normals = vertex_normals(points, triangles)
    points = widened(points, normals)
    strand_area = 2 * np.pi * STRAND_RADIUS * length(points[edges[:, 0]] - points[edges[:, 1]]).sum()
    drawn = int(OVERSAMPLING * count)
    on_strands = int(drawn * strand_area / (strand_area + areas(points[triangles]).sum()))
    parts = [
        sample_triangles(points, normals, triangles, drawn - on_strands, random),
        sample_strands(points[edges], on_strands, random),
    ]
    dense = spacing * evened(random.permutation(np.concatenate(parts)), count)
    return np.column_stack([dense, organs[tree.query(dense)[1]]])


def convert(source: Path, output: Path, count: int, organs: bool) -> None:
    plants = np.load(source).astype(np.float64)
    if plants.ndim != 3 or plants.shape[2] not in (3, 4) or len(plants) == 0 or plants.shape[1] <= NEIGHBOURS:
        raise ValueError(f"expected shapes x points x 3 or 4, got {plants.shape}")
    if organs and plants.shape[2] == 3:
        raise ValueError("--organs needs labels in a fourth column")
    with ProcessPoolExecutor() as pool:
        dense = np.array(list(pool.map(partial(densify, count=count), plants)), dtype=np.float32)
    with output.open("wb") as file:
        np.save(file, dense if organs else dense[..., :3])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sparse", type=Path)
    parser.add_argument("dense", type=Path)
    parser.add_argument("--points", type=int, default=16000, help="points for each plant")
    parser.add_argument("--organs", action="store_true", help="write the organ label as a fourth column")
    args = parser.parse_args()
    if args.points < 1:
        parser.error(f"--points must be at least 1, got {args.points}")
    run(partial(convert, count=args.points, organs=args.organs), args.sparse, args.dense)


if __name__ == "__main__":
    main()
