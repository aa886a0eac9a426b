#pragma once

// What the sparse network is told: at each level, the cells that hold a point of the scan or of its guide.

#include <algorithm>
#include <cmath>
#include <span>
#include <vector>

#include "mrc/geometry/frame.hpp"
#include "mrc/geometry/octree.hpp"
#include "mrc/models/proposal.hpp"
#include "mrc/prior/sparse_settings.hpp"

namespace mrc {

/// A scan's finest cells, in the networks' frame.
struct CellGrid {
  Box box;
  double spacing;
  double side;       ///< Not much finer than the scan, in which most cells would then seem holes.
  double shift = 0;  ///< Of the grid along each axis, in cells.

  CellGrid(const SparseSettings& model, const Box& box, double spacing)
      : box(box), spacing(spacing), side(std::max(model.cell * box.diagonal(), 0.6 * spacing)) {}

  /// In which a cell's side is 1.
  Frame frame() const {
    const auto [x, y, z] = box.centre();
    return {{x + shift * side, y + shift * side, z + shift * side}, side};
  }
};

/// The columns of a cell's features.
struct CellFeatures {
  static constexpr Size count = 16;

  float has_scan, scanned_area, scan_offset[3];
  float guide_weight, guide_confidence, guide_offset[3];
  float height, place[2], radius;
  float cell_size, sparsity;
};
static_assert(sizeof(CellFeatures) == CellFeatures::count * sizeof(float));

/// Cells at each level, coarsest first. Those of several scans can be appended, and then never touch.
struct CellTree {
  std::vector<std::vector<Index>> children;  ///< Of each level but the finest.
  std::vector<Size> rows;

  CellTree() = default;
  explicit CellTree(const std::vector<OctreeLevel>& levels) {
    for (const OctreeLevel& level : levels) {
      children.push_back(level.children);
      rows.push_back(std::ssize(level.cells));
    }
    children.pop_back();
  }

  static void append_rows(std::vector<Index>& table, const std::vector<Index>& more, Size first) {
    for (const Index row : more) table.push_back(row == no_index ? no_index : static_cast<Index>(first + row));
  }

  void append(const CellTree& other) {
    children.resize(other.children.size());
    rows.resize(other.rows.size());
    for (std::size_t level = 0; level < children.size(); ++level)
      append_rows(children[level], other.children[level], rows[level + 1]);
    for (std::size_t level = 0; level < rows.size(); ++level) rows[level] += other.rows[level];
  }
};

struct SparseInput {
  std::vector<CellIndex> roots;  ///< The coarsest cells, with a margin in which the shape may go on.
  std::vector<Index> root_neighbours;
  CellTree tree;
  std::vector<std::vector<CellFeatures>> features;

  /// `shift`, in roots, keeps its points away from those that are here already.
  void append(const SparseInput& other, const CellIndex& shift) {
    CellTree::append_rows(root_neighbours, other.root_neighbours, std::ssize(roots));
    for (const auto& [x, y, z] : other.roots) roots.push_back({x + shift[0], y + shift[1], z + shift[2]});
    tree.append(other.tree);
    features.resize(other.features.size());
    for (std::size_t level = 0; level < features.size(); ++level) features[level].append_range(other.features[level]);
  }
};

namespace detail {

/// The sum of some points' places, each with a weight.
struct PointSum {
  float count = 0, weight = 0;
  Point<float> moment{};

  void add(const PointSum& other) {
    count += other.count;
    weight += other.weight;
    for (int axis = 0; axis < 3; ++axis) moment[axis] += other.moment[axis];
  }

  /// From -1.5 to 1.5 across a cell.
  float offset(int axis, float centre, float side) const {
    return weight > 0 ? 3 * (moment[axis] / weight - centre) / side : 0;
  }
};

struct CellContent {
  PointSum scan, guide;
};

inline CellFeatures describe_cell(const CellContent& content, const CellIndex& cell, Size height,
                                  const CellGrid& grid) {
  const auto side = static_cast<float>(1 << height);
  const auto sparsity = static_cast<float>(grid.spacing / grid.side);
  CellFeatures features{};
  Point<float> centre;
  for (int axis = 0; axis < 3; ++axis) {
    centre[axis] = (static_cast<float>(cell[axis]) + 0.5F) * side;
    features.scan_offset[axis] = content.scan.offset(axis, centre[axis], side);
    features.guide_offset[axis] = content.guide.offset(axis, centre[axis], side);
  }
  // As areas, these mean the same at any density.
  features.has_scan = content.scan.count > 0 ? 1 : 0;
  features.scanned_area = std::min(std::sqrt(content.scan.count) * sparsity / side, 2.0F);
  features.guide_weight = std::sqrt(content.guide.weight / side);
  features.guide_confidence = content.guide.count > 0 ? 0.5F + content.guide.weight / content.guide.count : 0;
  const auto [x, y, z] = grid.frame().leave(centre);
  features.height = static_cast<float>(std::sqrt(4 * std::max(z - grid.box.min[2], 0.0) / grid.box.diagonal()));
  features.place[0] = static_cast<float>(x);
  features.place[1] = static_cast<float>(y);
  features.radius = static_cast<float>(std::sqrt(x * x + y * y));
  features.cell_size = static_cast<float>(100 * grid.side / grid.box.diagonal());
  features.sparsity = std::max(sparsity, 0.4F);  // Denser scans than this look alike.
  return features;
}

}  // namespace detail

/// `scan` and `guide` are in the networks' frame.
inline SparseInput describe_scan(const SparseSettings& model, const CellGrid& grid,
                                 const std::vector<Point<float>>& scan, const Proposal& guide) {
  const Frame frame = grid.frame();
  std::vector<Point<float>> cloud = frame.enter(scan);
  std::vector<float> weights(cloud.size(), 1);
  constexpr double farthest = 3;  // In diagonals. An untrained guide's points may be anywhere.
  for (std::size_t i = 0; i < guide.points.size(); ++i) {
    if (!(guide.gaps[i] > grid.side && guide.gaps[i] < farthest * grid.box.diagonal())) continue;
    const auto [x, y, z] = guide.points[i];
    cloud.push_back(frame.enter(Point<double>{x, y, z}));
    weights.push_back(guide.confidences[i]);
  }

  const Size finest = model.levels() - 1;
  const std::vector<CellIndex> roots = cells_around(cloud, finest);
  const std::vector<OctreeLevel> levels = build_octree(roots, finest, cloud);
  SparseInput input{roots, neighbour_table(roots), CellTree(levels),
                    std::vector<std::vector<CellFeatures>>(levels.size())};

  std::vector<detail::CellContent> contents(levels.back().cells.size());
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    detail::CellContent& content = contents[levels.back().rows[i]];
    const auto [x, y, z] = cloud[i];
    (i < scan.size() ? content.scan : content.guide)
        .add({1, weights[i], {weights[i] * x, weights[i] * y, weights[i] * z}});
  }
  for (Size depth = finest; depth >= 0; --depth) {
    for (std::size_t row = 0; row < contents.size(); ++row)
      input.features[depth].push_back(
          detail::describe_cell(contents[row], levels[depth].cells[row], finest - depth, grid));
    if (depth == 0) break;
    const std::vector<Index>& children = levels[depth - 1].children;
    std::vector<detail::CellContent> parents(children.size() / octants);
    for (std::size_t slot = 0; slot < children.size(); ++slot) {
      if (children[slot] == no_index) continue;
      parents[slot / octants].scan.add(contents[children[slot]].scan);
      parents[slot / octants].guide.add(contents[children[slot]].guide);
    }
    contents = std::move(parents);
  }
  return input;
}

}  // namespace mrc
