#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "mrc/layers/sparse_convolution.hpp"
#include "mrc/models/sparse/branching.hpp"
#include "mrc/models/sparse/candidates.hpp"
#include "mrc/models/sparse/input.hpp"

namespace mrc {

template <Backend B>
struct Branches {
  Var<B> logits;                    ///< cells x 8: that the octant holds some of the shape.
  const Index* in_truth = nullptr;  ///< In training, the same shape: its row in the truth's tree.
};

template <Backend B>
struct SparseOutput {
  std::vector<Branches<B>> branches;  ///< Of each level but the finest.
  // For each of the finest cells:
  Var<B> centres;
  Var<B> points;      ///< The nearest place on the surface,
  Var<B> logits;      ///< the log odds of that being within each tolerance,
  Var<B> importance;  ///< and its weight in the losses, which is 0 if the cell holds a point of the scan.
};

/// What training tells the decoder.
struct Teacher {
  const CellTree* truth;  ///< On the input's roots.
  bool forces = false;    ///< Keeps the true cells.
};

namespace detail {

template <class T>
struct WeighCell {
  const Index* rows;
  const T* features;
  T* out;

  MRC_HOST_DEVICE void operator()(Size cell) const {
    constexpr T guided = 3;  // These are few, but a wrong one can change a plant's height.
    const bool has_scan = rows[cell] != no_index && features[rows[cell] * CellFeatures::count] != 0;
    out[cell] = has_scan ? 0 : rows[cell] != no_index ? guided : 1;
  }
};

}  // namespace detail

/// A U-Net on sparse cells. The encoder works on the input's cells. The decoder branches as the paper's generator does,
/// but each cell chooses which of its eight children live on. Places are in units of the finest cell.
template <Backend B>
class SparseNetwork {
 public:
  using T = B::Scalar;

  SparseNetwork(B& backend, const SparseSettings& model)
      : parameters_((model.check(), backend)),
        offset_(parameters_, "sparse.offset", model.widths.back(), 3, Activation::none),
        confidence_(parameters_, "sparse.confidence", model.widths.back(), cell_tolerances.size(), Activation::none) {
    for (Size depth = 0; depth < model.levels(); ++depth) {
      const std::string name = detail::join("sparse.", depth);
      const Size width = model.widths[depth];
      Stage& stage = stages_.emplace_back(Stage{{parameters_, name + ".features", CellFeatures::count, width}});
      for (Size i = 0; i < model.encoder_blocks[depth]; ++i)
        stage.encoder.emplace_back(parameters_, detail::join(name, ".encoder.", i), width);
      for (Size i = 0; i < model.decoder_blocks[depth]; ++i)
        stage.decoder.emplace_back(parameters_, detail::join(name, ".decoder.", i), width);
      if (depth == 0) continue;
      const Size wider = model.widths[depth - 1];
      steps_.push_back({{parameters_, name + ".down", width, wider, octants, 3},
                        {parameters_, name + ".branch", wider, octants, Activation::none},
                        {parameters_, name + ".up", wider, width, octants},
                        {parameters_, name + ".skip", width, width}});
    }
  }

  Parameters<B>& parameters() { return parameters_; }

  SparseOutput<B> operator()(Tape<B>& tape, const SparseInput& input, std::optional<Teacher> teacher = {}) const {
    const std::vector<Encoded> encoded = encode(tape, input);
    const Size finest = std::ssize(steps_);
    CellLevel level = encoded.front().level;
    detail::TreeCursor in_input(tape, level.rows), in_truth = in_input;
    SparseOutput<B> output{{}, root_centres(tape, input.roots, finest), {}, {}, {}};

    Var<B> x = run(stages_.front().decoder, encoded.front().hidden, level);
    for (Size depth = 1; depth <= finest; ++depth) {
      const Step& step = steps_[depth - 1];
      const Encoded& known = encoded[depth];
      Branches<B>& branches = output.branches.emplace_back(step.branch(normalise_rows(x)) - 2);
      if (teacher)
        branches.in_truth = in_truth.look_down(level, upload_indices(tape, teacher->truth->children[depth - 1]));
      constexpr Size most_growth = 6;
      level = detail::prune(level, branches.logits, in_input.look_down(level, known.level.children),
                            teacher && teacher->forces ? branches.in_truth : nullptr, most_growth * known.level.rows);
      in_input.step_down(level);
      if (teacher) in_truth.step_down(level);
      output.centres = detail::centres_of(level, output.centres, 1 << (finest - depth));

      const Stencil skip{{in_input.rows(), level.rows},
                         {invert_rows(tape, in_input.rows(), level.rows, known.level.rows), known.level.rows}};
      x = step.skip(known.hidden, skip, {.residual = step.up(x, level.from_parents())});
      x = run(stages_[depth].decoder, x, level);
    }

    x = normalise_rows(x);
    output.points = output.centres + offset_(x);
    output.logits = confidence_(x);
    output.importance = tape.variable(tape.matrix(level.rows, 1));
    tape.backend().for_each(detail::WeighCell<T>{in_input.rows(), encoded.back().features.data, output.importance.data},
                            level.rows);
    return output;
  }

 private:
  struct Stage {
    SparseConvolution<B> features;
    std::vector<SparseBlock<B>> encoder = {}, decoder = {};
  };

  /// Between a level and the next finer one.
  struct Step {
    SparseConvolution<B> down;
    Dense<B> branch;
    SparseConvolution<B> up, skip;
  };

  struct Encoded {
    CellLevel level;
    Var<B> features = {}, hidden = {};
  };

  static Var<B> run(const std::vector<SparseBlock<B>>& blocks, Var<B> x, const CellLevel& level) {
    for (const SparseBlock<B>& block : blocks) x = block(x, level);
    return x;
  }

  static Var<B> root_centres(Tape<B>& tape, const std::vector<CellIndex>& roots, Size height) {
    std::vector<T> xyz;
    for (const CellIndex& root : roots) {
      for (const int along : root) xyz.push_back(static_cast<T>(std::ldexp(along + 0.5, static_cast<int>(height))));
    }
    return tape.upload(xyz.data(), std::ssize(roots), 3);
  }

  std::vector<Encoded> encode(Tape<B>& tape, const SparseInput& input) const {
    std::vector<Encoded> encoded{{{input.tree.rows[0], upload_indices(tape, input.root_neighbours)}}};
    for (std::size_t depth = 1; depth < stages_.size(); ++depth) {
      const Index* children = upload_indices(tape, input.tree.children[depth - 1]);
      encoded.push_back({subdivide(tape, encoded.back().level, children, input.tree.rows[depth])});
    }
    for (Size depth = std::ssize(steps_); depth >= 0; --depth) {
      Encoded& here = encoded[depth];
      here.features = upload_floats(tape, reinterpret_cast<const float*>(input.features[depth].data()), here.level.rows,
                                    CellFeatures::count);
      Epilogue<B> finer;
      if (depth < std::ssize(steps_))
        finer.residual = steps_[depth].down(encoded[depth + 1].hidden, encoded[depth + 1].level.to_parents());
      const Var<B> x = stages_[depth].features(here.features, Stencil::pointwise(here.level.rows), finer);
      here.hidden = run(stages_[depth].encoder, x, here.level);
    }
    return encoded;
  }

  Parameters<B> parameters_;
  std::vector<Stage> stages_;
  std::vector<Step> steps_;
  Dense<B> offset_, confidence_;
};

}  // namespace mrc
