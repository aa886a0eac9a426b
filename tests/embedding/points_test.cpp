#include "mrc/core/points.hpp"

#include <Eigen/Core>
#include <catch2/catch.hpp>
#include <span>

namespace mrc::test {
namespace {

/// `address(point, axis)` is where the caller keeps that coordinate, so a copy would fail.
template <class T, class Address>
void require_view_of(const Points<T>& view, Size count, const Address& address) {
  REQUIRE(view.size == count);
  for (Size i = 0; i < count; ++i) {
    for (int axis = 0; axis < 3; ++axis)
      REQUIRE(view.data + i * view.point_stride + axis * view.axis_stride == address(i, axis));
  }
}

template <class M>
void require_columns(const M& matrix) {
  require_view_of(points(matrix), matrix.cols(), [&](Size i, int axis) { return &matrix.coeffRef(axis, i); });
}

template <class M>
void require_rows(const M& matrix) {
  require_view_of(points(matrix), matrix.rows(), [&](Size i, int axis) { return &matrix.coeffRef(i, axis); });
}

}  // namespace

TEST_CASE("containers of scalars, arrays and padded structs are viewed in place") {
  struct alignas(16) Padded {
    float intensity, x, y, z;
    double time;
  };
  const std::vector<Padded> padded(5);
  require_view_of(points(padded), 5, [&](Size i, int axis) { return &padded[i].x + axis; });
  require_view_of(points(std::span(padded).subspan(1)), 4, [&](Size i, int axis) { return &padded[i + 1].x + axis; });
  const std::vector<double> packed(12);
  require_view_of(points(packed), 4, [&](Size i, int axis) { return &packed[3 * i + axis]; });
  const std::vector<Point<float>> arrays(2);
  require_view_of(points(arrays), 2, [&](Size i, int axis) { return &arrays[i][axis]; });
  const std::vector<Eigen::Vector4f> vectors(2, Eigen::Vector4f::Zero());
  require_view_of(points(vectors), 2, [&](Size i, int axis) { return &vectors[i][axis]; });
  REQUIRE(points(std::vector<Padded>{}).size == 0);
}

TEST_CASE("Eigen matrices are viewed in place, in any layout") {
  require_columns(Eigen::Matrix3Xf(3, 5));
  require_columns(Eigen::Matrix<double, 3, Eigen::Dynamic, Eigen::RowMajor>(3, 5));
  require_rows(Eigen::MatrixX3d(5, 3));
  require_rows(Eigen::Array<float, Eigen::Dynamic, 3, Eigen::RowMajor>(5, 3));
  require_columns(Eigen::Matrix3Xf(3, 3));
  require_rows(Eigen::MatrixX3f(3, 3));

  Eigen::MatrixXf wide = Eigen::MatrixXf::Zero(7, 9);
  require_columns(wide.block(2, 1, 3, 6));
  require_rows(wide.rightCols<3>());
  require_rows(wide.topRows(3).transpose());
  require_columns(Eigen::Map<Eigen::Matrix3Xf, 0, Eigen::Stride<8, 2>>(wide.data(), 3, 4));
  const auto row = wide.row(1);
  require_view_of(points(row), 3, [&](Size i, int axis) { return &wide(1, 3 * i + axis); });
  REQUIRE(points(Eigen::Map<const Eigen::MatrixX3f>(wide.data(), 21, 3)).axis_stride == 21);
}

TEST_CASE("memory that is not a cloud is refused") {
  struct Shuffled {
    float x, z, y;
  };
  REQUIRE_THROWS_WITH(points(std::vector<float>(7)), Catch::Contains("multiple of 3"));
  REQUIRE_THROWS_WITH(points(std::vector<Shuffled>(2)), Catch::Contains("adjacent"));
  REQUIRE_THROWS_WITH(points(std::vector<std::vector<float>>(2, {1, 2, 3})), Catch::Contains("inside each element"));
  REQUIRE_THROWS_WITH(points(Eigen::MatrixXf(4, 6)), Catch::Contains("4 x 6"));
  REQUIRE_THROWS_WITH(points(Eigen::MatrixXf(3, 3)), Catch::Contains("3 x 3"));
}

TEST_CASE("ascending_order keeps ties in order and puts NaN last") {
  REQUIRE(ascending_order(std::vector<float>{2, NAN, -1, 2, 0, -1}) == std::vector<Index>{2, 5, 4, 0, 3, 1});
}

TEST_CASE("append_coordinates cuts a long cloud and goes round a short one") {
  const std::vector<Point<float>> cloud{{1, 2, 3}, {4, 5, 6}};
  std::vector<double> xyz;
  append_coordinates(xyz, cloud, 1);
  append_coordinates(xyz, cloud, 3);
  REQUIRE(xyz == std::vector<double>{1, 2, 3, 1, 2, 3, 4, 5, 6, 1, 2, 3});
}

}  // namespace mrc::test
