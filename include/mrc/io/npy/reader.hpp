#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "mrc/io/npy/header.hpp"
#include "mrc/io/stream/input_checks.hpp"
#include "mrc/io/stream/record_layout.hpp"

namespace mrc::detail {

/// Reads an array of points x columns, or of shapes x points x columns.
class NpyReader {
 public:
  explicit NpyReader(FileReader& reader) : reader_(reader), header_(read_npy_header(reader_)) {
    check_shape();
    check_size();
  }

  Cloud read_one() {
    if (shapes() > 1) {
      reader_.fail("the array is a stack of ", shapes(), " clouds of ", rows(), " points each, not a single cloud");
    }
    return std::move(read_all().front());
  }

  std::vector<Cloud> read_all() {
    std::vector<RecordValue> values{{"x", header_.type}, {"y", header_.type}, {"z", header_.type}};
    while (std::ssize(values) < columns()) values.push_back({join("column_", values.size()), header_.type});
    const RecordLayout layout(reader_, header_.order, values);
    return header_.fortran_order ? read_by_column(layout) : read_by_row(layout);
  }

 private:
  Size shapes() const { return header_.shape.size() == 3 ? header_.shape.front() : 1; }
  Size rows() const { return header_.shape[header_.shape.size() - 2]; }
  Size columns() const { return header_.shape.back(); }

  void check_shape() const {
    const std::string found = "the array's shape is " + header_.shape_text();
    const std::vector<Size>& shape = header_.shape;
    if (std::ranges::contains(shape, 0)) reader_.fail("the cloud has no points: ", found);
    if (shape.size() < 2 || shape.size() > 3 || columns() < 3) {
      reader_.fail(found, "; expected points x 3 or shapes x points x 3");
    }
    // 3 x N would otherwise pass for three points with thousands of fields.
    constexpr Size plausible_columns = 16;
    if (columns() > std::max(rows(), plausible_columns)) {
      reader_.fail(found, ", with more columns than points; transpose it to points x 3");
    }
  }

  /// Divides instead of multiplying, because the claimed size can overflow.
  void check_size() const {
    const Size value_bytes = byte_size(header_.type);
    if (shapes() > reader_.remaining() / value_bytes / columns() / rows()) {
      reader_.fail("truncated: the header claims ", header_.shape_text(), " values of ", value_bytes,
                   " bytes, but only ", reader_.remaining(), " bytes follow byte ", reader_.offset());
    }
    check_point_count(reader_, rows());
    const Size data_bytes = shapes() * rows() * columns() * value_bytes;
    if (data_bytes < reader_.remaining()) {
      reader_.fail("more data than the header counts, from byte ", reader_.offset() + data_bytes, " on");
    }
  }

  std::vector<Cloud> read_by_row(const RecordLayout& layout) {
    std::vector<Cloud> clouds(shapes());
    for (Cloud& cloud : clouds) cloud = layout.read_packed(reader_, rows());
    return clouds;
  }

  /// In Fortran order the shape varies fastest, then the point, then the column.
  std::vector<Cloud> read_by_column(const RecordLayout& layout) {
    std::vector<Cloud> clouds(shapes());
    for (Cloud& cloud : clouds) cloud = layout.allocate(rows());
    const Size value_bytes = byte_size(header_.type);
    const Size stride = shapes() * value_bytes;
    const Size block_rows = ceil_div(FileReader::block_bytes, stride);
    for (Size column = 0; column < columns(); ++column) {
      for (Size first_row = 0; first_row < rows(); first_row += block_rows) {
        const Size count = std::min(block_rows, rows() - first_row);
        const char* bytes = reader_.take_bytes(count * stride);
        for (Size shape = 0; shape < shapes(); ++shape) {
          layout.decode(column, bytes + shape * value_bytes, stride, first_row, count, clouds[shape]);
        }
      }
    }
    return clouds;
  }

  FileReader& reader_;
  NpyHeader header_;
};

inline Cloud read_npy(FileReader& reader, const ReadSettings&) { return NpyReader(reader).read_one(); }

}  // namespace mrc::detail
