#pragma once

#include <cmath>
#include <limits>

#include "cuda/cases/outcome.hpp"

namespace mrc::test {

enum class Scene {
  scattered,
  lattice,     ///< Few places, so most distances tie and most points have twins.
  spoilt,      ///< With NaN and infinite coordinates, and points so far out that their distances overflow.
  coincident,  ///< All in one place.
};

struct Batch {
  Size size;
  Scene scene;
  std::vector<Index> lengths;  ///< One per cloud; with none, there is one full cloud.
  float scale;

  Batch(Size size = 0, Scene scene = Scene::scattered, std::vector<Index> lengths = {}, float scale = 1)
      : size(size), scene(scene), lengths(std::move(lengths)), scale(scale) {}

  Size clouds() const { return std::max<Size>(std::ssize(lengths), 1); }
  Size total() const { return clouds() * size; }
};

/// A batch in a back end's memory. Odd seeds store it axis after axis, even seeds with a spare value after each point.
class StoredBatch {
 public:
  template <class B>
  StoredBatch(B& backend, const Batch& batch, std::uint64_t seed)
      : xyz_(to_backend(backend, coordinates(batch, seed))), lengths_(to_backend(backend, batch.lengths)) {
    const bool planar = seed % 2 == 1;
    view = {xyz_.data(),    batch.size,     planar ? 1 : 4,  planar ? batch.size : 1,
            batch.clouds(), 4 * batch.size, if_any(lengths_)};
  }

  Points<float> view;

 private:
  static std::vector<float> coordinates(const Batch& batch, std::uint64_t seed) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float oddities[] = {std::numeric_limits<float>::quiet_NaN(), infinity, -infinity, 3e38F, -1e25F};
    Random random(seed);
    std::vector<float> values = random.normals<float>(4 * batch.total());
    for (float& value : values) {
      if (batch.scene == Scene::lattice) value = std::round(value);
      if (batch.scene == Scene::coincident) value = 1;
      if (batch.scene == Scene::spoilt && random.below(16) == 0) value = oddities[random.below(std::ssize(oddities))];
      value *= batch.scale;
    }
    return values;
  }

  Buffer<float> xyz_;
  Buffer<Index> lengths_;
};

struct KnnCase {
  Batch queries, references;
  Size k;

  template <class B>
  Outcome operator()(B& backend) const {
    const StoredBatch from(backend, queries, 1), to(backend, references, 2);
    const Buffer<float> distances(backend, queries.total() * k);
    const Buffer<Index> indices(backend, distances.size());
    backend.knn(from.view, to.view, k, {distances.data(), indices.data()});
    Outcome outcome;
    outcome.add("indices", backend, indices, exact);
    outcome.add("distances", backend, distances, exact);
    return outcome;
  }
};

struct MaskCase {
  KnnCase search;

  template <class B>
  Outcome operator()(B& backend) const {
    const StoredBatch from(backend, search.queries, 2), to(backend, search.references, 3);
    const Buffer<Index> kept(backend, search.references.total()), lengths(backend, search.references.clouds());
    backend.knn_mask(from.view, to.view, search.k, kept.data(), lengths.data());
    Outcome outcome;
    outcome.add("kept", backend, kept, exact);
    outcome.add("lengths", backend, lengths, exact);
    return outcome;
  }
};

struct ChamferCase {
  Batch a, b;
  ChamferKind kind = ChamferKind::squared;
  bool a_gradient = true, b_gradient = true;

  template <class B>
  Outcome operator()(B& backend) const {
    const StoredBatch first(backend, a, 1), second(backend, b, 2);
    const Buffer<float> distances(backend, a.total() + b.total()), losses(backend, a.clouds());
    const Buffer<Index> matches(backend, distances.size());
    const Buffer<float> a_slopes(backend, a_gradient ? 3 * a.total() : 0),
        b_slopes(backend, b_gradient ? 3 * b.total() : 0);
    backend.chamfer(first.view, second.view, kind,
                    {{distances.data(), matches.data()},
                     {distances.data() + a.total(), matches.data() + a.total()},
                     losses.data(),
                     if_any(a_slopes),
                     if_any(b_slopes)});
    Outcome outcome;
    outcome.add("matches", backend, matches, exact);
    outcome.add("distances", backend, distances, exact);
    outcome.add("losses", backend, losses, rounding);
    outcome.add("gradient of a", backend, a_slopes, rounding);
    outcome.add("gradient of b", backend, b_slopes, rounding);
    return outcome;
  }
};

struct SamplingCase {
  Batch points;
  Size count;
  Index start = 0;

  template <class B>
  Outcome operator()(B& backend) const {
    const StoredBatch stored(backend, points, points.size);
    const Buffer<Index> samples(backend, points.clouds() * count);
    backend.farthest_points(stored.view, count, start, samples.data());
    Outcome outcome;
    outcome.add("samples", backend, samples, exact);
    return outcome;
  }
};

}  // namespace mrc::test
