#pragma once

// Levels of sparse cells in a back end's memory, and the tables that convolutions read them through. All last until
// the tape is reset.

#include <vector>

#include "mrc/autodiff/tape.hpp"
#include "mrc/geometry/octree.hpp"

namespace mrc {

/// Who reads whom, both ways, so that the backward pass gathers too and its sums repeat exactly.
struct Stencil {
  TapTable forward, backward;
  bool mirrored = false;  ///< Tap t of one table is then the last but t of the other.

  static Stencil pointwise(Size rows) { return {{nullptr, rows}, {nullptr, rows}}; }
};

struct CellLevel {
  Size rows = 0;
  const Index* neighbours = nullptr;  ///< rows x 27

  // The coarsest level has none of these.
  Size parent_rows = 0;
  const Index* children = nullptr;  ///< parent_rows x 8
  const Index* slots = nullptr;     ///< rows: where each is in `children`.
  const Index* parents = nullptr;   ///< rows x 8: the parent at the cell's own octant, and `no_index` at the others.

  Stencil around() const { return {{neighbours, rows, neighbourhood}, {neighbours, rows, neighbourhood}, true}; }
  Stencil to_parents() const { return {{children, parent_rows, octants}, {parents, rows, octants}}; }
  Stencil from_parents() const { return {{parents, rows, octants}, {children, parent_rows, octants}}; }
};

namespace detail {

struct InvertRows {
  const Index* rows;
  Index* out;

  MRC_HOST_DEVICE void operator()(Size i) const {
    if (rows[i] != no_index) out[rows[i]] = static_cast<Index>(i);
  }
};

/// A child's neighbour is a known octant of a known neighbour of its parent, so nothing is searched for.
struct LinkChild {
  const Index *uncles, *children, *slots;
  Index *neighbours, *parents;

  MRC_HOST_DEVICE void operator()(Size row) const {
    const Index parent = slots[row] >> 3, octant = slots[row] & 7;
    for (Index other = 0; other < octants; ++other)
      parents[row * octants + other] = other == octant ? parent : no_index;
    // Along each axis, places 0 to 5 are the two halves of the parent's three neighbours.
    const int first_x = 1 + (octant >> 2), first_y = 1 + (octant >> 1 & 1), first_z = 1 + (octant & 1);
    Index* out = neighbours + row * neighbourhood;
    for (int x = first_x; x < first_x + 3; ++x) {
      for (int y = first_y; y < first_y + 3; ++y) {
        for (int z = first_z; z < first_z + 3; ++z) {
          const Index uncle = uncles[parent * neighbourhood + (9 * (x >> 1) + 3 * (y >> 1) + (z >> 1))];
          const int place = 4 * (x & 1) + 2 * (y & 1) + (z & 1);
          *out++ = uncle == no_index ? no_index : children[uncle * octants + place];
        }
      }
    }
  }
};

}  // namespace detail

template <Backend B>
const Index* upload_indices(Tape<B>& tape, const std::vector<Index>& indices) {
  auto* copy = tape.template take<Index>(std::ssize(indices));
  tape.backend().upload(indices.data(), std::ssize(indices), copy);
  return copy;
}

/// For `count` entries that name each of `size` rows exactly once, and otherwise `no_index`: where each row is named.
template <Backend B>
const Index* invert_rows(Tape<B>& tape, const Index* rows, Size count, Size size) {
  auto* places = tape.template take<Index>(size);
  tape.backend().for_each(detail::InvertRows{rows, places}, count);
  return places;
}

/// The level of `count` cells that `children` (above.rows x 8) numbers.
template <Backend B>
CellLevel subdivide(Tape<B>& tape, const CellLevel& above, const Index* children, Size count) {
  const Index* slots = invert_rows(tape, children, above.rows * octants, count);
  auto* neighbours = tape.template take<Index>(count * neighbourhood);
  auto* parents = tape.template take<Index>(count * octants);
  tape.backend().for_each(detail::LinkChild{above.neighbours, children, slots, neighbours, parents}, count);
  return {count, neighbours, above.rows, children, slots, parents};
}

}  // namespace mrc
