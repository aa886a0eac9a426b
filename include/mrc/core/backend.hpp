#pragma once

#include <concepts>
#include <span>

#include "mrc/core/buffer.hpp"
#include "mrc/core/convolution.hpp"
#include "mrc/core/descent.hpp"
#include "mrc/core/distance.hpp"
#include "mrc/core/points.hpp"
#include "mrc/core/product.hpp"

namespace mrc {

// A back end is a context that owns threads or a stream, and scratch memory; one thread uses it at a time. Pointers
// are into its own memory unless named `host`. Its kernels trust their arguments, give the same bits on every run,
// and allocate only when their scratch memory has to grow.

/// Memory. `upload` may return before the copy is visible but is done with `host`; `download` waits for all work.
template <class B>
concept MemoryBackend = requires(B backend, float* data, float* host, Size count) {
  { backend.allocate(count) } -> std::same_as<Memory>;  // `count` bytes
  backend.upload(host, count, data);
  backend.download(data, count, host);
  backend.clear(data, count);
};

/// Exact searches. Equal distances go to the lower index, and a non-finite point is nobody's neighbour.
template <class B, class T = float>
concept GeometryBackend = MemoryBackend<B> && requires(B backend, Points<T> queries, Points<T> references, Size k,
                                                       Size count, Index start, Index* indices, Index* lengths) {
  backend.knn(queries, references, k, NeighbourArrays<T>{});
  backend.chamfer(queries, references, ChamferKind::squared, ChamferArrays<T>{});
  // The references among any query's k nearest, ascending, then `no_index`: clouds x references.size, and how many.
  backend.knn_mask(queries, references, k, indices, lengths);
  // clouds x count distinct indices, the first `start` (0 in a cloud too short for it), then each the farthest from
  // those before. Non-finite points come last, and `no_index` after a cloud's length.
  backend.farthest_points(references, count, start, indices);
};

/// The networks' kernels. It also has `map(f, count, out, inputs...)`, which sets out[i] = f(inputs[i]...);
/// `for_each(f, count)`, which calls f(i); `for_each_row(f, rows, cost)`, which calls f(team, row) with a team of lanes
/// that share the row, as in autodiff/row_functions.hpp; `for_each_on_host(f, count)`, for long jobs that do not use
/// the back end; and `replay(times, step)`, which has the effect of calling `step` that many times, given a step that
/// always issues the same kernels on the same addresses and neither uploads nor downloads.
template <class B, class T = B::Scalar>
concept Backend = GeometryBackend<B, T> && requires(B backend, const T* in, const T* gradient, T* out,
                                                    const T* activations, const T* weights, const T* features,
                                                    std::span<const PointLayer<T>> layers, Index* indices, Size count) {
  backend.multiply(Product<T>{});
  backend.repeat(Repetition{}, in, out);
  backend.sum(Repetition{}, in, out);
  backend.gather(RowChoice{}, in, out);
  backend.scatter(RowChoice{}, in, out);  // The adjoint of gather: it sums repeats and zeroes the other rows.

  backend.convolve(Convolution<T>{}, out);
  backend.correlate(Convolution<T>{}, gradient, out);  // The gradient of the weights, from that of the sums.
  // Replaces each flag that is not 0 by how many such come before it, and the others by `no_index`; returns how many.
  { backend.number_kept(indices, count) } -> std::same_as<Size>;

  backend.descend(Descent<T>{}, gradient);
  // For an untransposed product whose b is the descent's weights, with beta1 = 0, and `gradient` that of a b: writes
  // each group's gradient of a (groups x rows x depth) and updates b, in one pass and without storing b's gradient.
  backend.descend_through(Product<T>{}, Descent<T>{}, gradient, out);

  // Runs `layers` on every point, with leaky ReLU between them, and writes which point has the largest value in each
  // channel of the last (clouds x channels, the lower index on a tie, 0 if none is a number).
  backend.strongest_points(Points<T>{}, layers, indices);
  // From those (clouds, channels, points per cloud, strongest), lists the rows of the whole batch to revisit and writes
  // `Winners::row_of`; returns how many are listed. A back end may list a point once for each channel that it won.
  { backend.list_winners(count, count, count, indices, indices, indices) } -> std::same_as<Size>;
  // The three derivatives of the sum over (cloud, channel) of features * dot(activations[row_of], weights[channel]).
  backend.winner_features(Winners{}, activations, weights, out);
  backend.winner_activations(Winners{}, features, weights, out);
  backend.winner_weights(Winners{}, features, activations, out);
};

}  // namespace mrc
