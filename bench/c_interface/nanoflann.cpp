#include <cstddef>
#include <cstdint>  // Debian's nanoflann needs it first.
#include <nanoflann.hpp>

#include "c_interface.hpp"

namespace {

template <class T>
struct Cloud {
  const T* xyz;
  std::size_t size;

  std::size_t kdtree_get_point_count() const { return size; }
  T kdtree_get_pt(std::size_t point, std::size_t axis) const { return xyz[3 * point + axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const {
    return false;
  }
};

template <class T>
void search(const Job& job) {
  using Tree =
      nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<T, Cloud<T>>, Cloud<T>, 3, std::uint32_t>;
  const Cloud<T> references{static_cast<const T*>(job.b), static_cast<std::size_t>(job.b_size)};
  const Tree tree(3, references, {static_cast<std::size_t>(job.setting)});
  for (std::int64_t i = 0; i < job.a_size; ++i) {
    tree.knnSearch(static_cast<const T*>(job.a) + 3 * i, job.count,
                   reinterpret_cast<std::uint32_t*>(job.indices) + i * job.count,
                   static_cast<T*>(job.squared_distances) + i * job.count);
  }
}

}  // namespace

void nanoflann_knn(const Job* job) { job->doubles ? search<double>(*job) : search<float>(*job); }

int nanoflann_version() { return NANOFLANN_VERSION; }
