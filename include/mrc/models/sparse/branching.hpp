#pragma once

// Which children of a level's cells live on. The decoder's cells are not known beforehand, so it keeps track of where
// each is in the trees that are: the input's, and in training the truth's.

#include "mrc/autodiff/cell_levels.hpp"
#include "mrc/autodiff/rearrange.hpp"

namespace mrc::detail {

/// For each octant of each cell, its row in a tree, given the cell's own.
struct FindChildren {
  const Index *rows, *tree_children;
  Index* out;

  MRC_HOST_DEVICE void operator()(Size slot) const {
    const Index row = rows[slot / octants];
    out[slot] = row == no_index ? no_index : tree_children[row * octants + slot % octants];
  }
};

struct PickRows {
  const Index *slots, *in;
  Index* out;

  MRC_HOST_DEVICE void operator()(Size row) const { out[row] = in[slots[row]]; }
};

/// Follows a tree down through the decoder's levels.
template <Backend B>
class TreeCursor {
 public:
  /// The decoder starts from the tree's own roots.
  TreeCursor(Tape<B>& tape, Size roots) : tape_(&tape), rows_(count_up(tape, 1, roots)) {}

  /// For each cell of the current level, its row in the tree or `no_index`,
  const Index* rows() const { return rows_; }

  /// and the same for each of its octants.
  const Index* look_down(const CellLevel& level, const Index* tree_children) {
    auto* found = tape_->template take<Index>(level.rows * octants);
    tape_->backend().for_each(FindChildren{rows_, tree_children, found}, level.rows * octants);
    return below_ = found;
  }

  void step_down(const CellLevel& below) {
    auto* rows = tape_->template take<Index>(below.rows);
    tape_->backend().for_each(PickRows{below.slots, below_, rows}, below.rows);
    rows_ = rows;
  }

 private:
  Tape<B>* tape_;
  const Index *rows_, *below_ = nullptr;
};

template <class T>
struct FlagChildren {
  const T* logits;
  T least_logit;
  const Index* in_input;
  const Index* forced;  ///< May be null.
  Index* flags;

  MRC_HOST_DEVICE void operator()(Size slot) const {
    const bool known = in_input[slot] != no_index || (forced != nullptr && forced[slot] != no_index);
    flags[slot] = known || logits[slot] > least_logit ? 1 : 0;
  }
};

/// The level of the children that are in the input, forced, or likely enough. While there are more than `most`, the
/// bar rises, since an untrained network would branch without end.
template <Backend B>
CellLevel prune(const CellLevel& level, const Var<B>& logits, const Index* in_input, const Index* forced, Size most) {
  using T = B::Scalar;
  Tape<B>& tape = *logits.tape;
  auto* children = tape.template take<Index>(logits.size());
  Size count = 0;
  for (const double least_logit : {-1.8, -1.0, 0.0, 1e30}) {
    tape.backend().for_each(FlagChildren<T>{logits.data, static_cast<T>(least_logit), in_input, forced, children},
                            logits.size());
    count = tape.backend().number_kept(children, logits.size());
    if (count <= most) break;
  }
  return subdivide(tape, level, children, count);
}

template <class T>
struct CentreChild {
  const T* parent_centres;
  const Index* slots;
  T side;
  T* out;

  MRC_HOST_DEVICE void operator()(Size row) const {
    for (int axis = 0; axis < 3; ++axis) {
      const T shift = (slots[row] >> (2 - axis) & 1) != 0 ? side / 2 : -side / 2;
      out[3 * row + axis] = parent_centres[slots[row] / octants * 3 + axis] + shift;
    }
  }
};

/// The centres of a level's cells of that side, from their parents'.
template <Backend B>
Var<B> centres_of(const CellLevel& level, const Var<B>& parent_centres, Size side) {
  using T = B::Scalar;
  const Matrix<T> out = parent_centres.tape->matrix(level.rows, 3);
  parent_centres.backend().for_each(CentreChild<T>{parent_centres.data, level.slots, static_cast<T>(side), out.data},
                                    level.rows);
  return parent_centres.tape->variable(out);
}

}  // namespace mrc::detail
