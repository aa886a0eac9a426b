#pragma once

#include <string>

#include "mrc/io/las/header.hpp"

#ifdef MRC_HAS_LASZIP
#include <laszip/laszip_api.h>

#include <cstring>
#include <istream>
#include <new>
#include <ostream>
#endif

namespace mrc::detail {

inline constexpr const char* laszip_missing =
    "this build has no LASzip, which LAZ needs; install it and build again, or use .las";

#ifdef MRC_HAS_LASZIP

inline constexpr bool has_laszip = true;

/// Calls `bytes(member, start, count)` and `bits(member, start, first_bit, count)` for each value of a record, and
/// stores what `bits` returns, so that one list serves both directions. Like LASzip's own structure, it is little
/// endian.
template <class Bytes, class Bits>
void map_laszip_point(laszip_point& point, int point_format, const Bytes& bytes, const Bits& bits) {
  if (is_extended_las_format(point_format)) {
    bytes(&point, 0, 14);
    bytes(&point.user_data, 17, 1);
    point.extended_return_number = bits(point.extended_return_number, 14, 0, 4);
    point.extended_number_of_returns = bits(point.extended_number_of_returns, 14, 4, 4);
    point.extended_classification_flags = bits(point.extended_classification_flags, 15, 0, 4);
    point.extended_scanner_channel = bits(point.extended_scanner_channel, 15, 4, 2);
    point.scan_direction_flag = bits(point.scan_direction_flag, 15, 6, 1);
    point.edge_of_flight_line = bits(point.edge_of_flight_line, 15, 7, 1);
    bytes(&point.extended_classification, 16, 1);
    bytes(&point.extended_scan_angle, 18, 2);
    bytes(&point.point_source_ID, 20, 2);
  } else {
    bytes(&point, 0, 20);  // The structure starts as a record of point format 0 does.
  }
  const LasPointFormat& format = las_point_formats[point_format];
  if (format.time != 0) bytes(&point.gps_time, format.time, 8);
  if (format.colour != 0) bytes(point.rgb, format.colour, format.infrared != 0 ? 8 : 6);
  if (format.wave_packet != 0) bytes(point.wave_packet, format.wave_packet, 29);
  if (point.num_extra_bytes > 0) bytes(point.extra_bytes, format.bytes, point.num_extra_bytes);
}

/// Owns a LASzip object. Its calls return zero on success.
class LaszipHandle {
 public:
  using Close = laszip_I32 (*)(laszip_POINTER);

  explicit LaszipHandle(Close close) : close_(close) {
    if (laszip_create(&handle_) != 0) throw std::bad_alloc();
  }
  LaszipHandle(const LaszipHandle&) = delete;
  LaszipHandle& operator=(const LaszipHandle&) = delete;
  ~LaszipHandle() {
    close_(handle_);  // LASzip frees nothing while it is open; closing twice is harmless.
    laszip_destroy(handle_);
  }

  laszip_POINTER get() const { return handle_; }

  laszip_point& point() const {
    laszip_point* point = nullptr;
    laszip_get_point_pointer(handle_, &point);
    return *point;
  }

  std::string error() const {
    laszip_CHAR* text = nullptr;
    laszip_get_error(handle_, &text);
    return text;
  }

 private:
  laszip_POINTER handle_ = nullptr;
  Close close_;
};

/// Gives the points of a LAZ file as LAS records. Throws Error, and on some damage crashes.
class LazDecoder {
 public:
  LazDecoder(std::istream& file, const LasHeader& header) : header_(header) {
    laszip_BOOL is_compressed = 0;
    check(laszip_open_reader_stream(laszip_.get(), file, &is_compressed));
    const Size point_bytes = las_point_formats[header.metadata.point_format].bytes + laszip_.point().num_extra_bytes;
    if (is_compressed == 0 || point_bytes != header.point_bytes)
      throw Error("damaged: the LAZ record does not match the header");
  }

  /// Seeking is quick to the start of a chunk, and free to where the last call ended.
  void decode(Size first, Size count, char* records) {
    if (first != next_) check(laszip_seek_point(laszip_.get(), first));
    next_ = first + count;
    std::memset(records, 0, count * header_.point_bytes);
    for (char* record = records; count > 0; --count, record += header_.point_bytes) {
      check(laszip_read_point(laszip_.get()));
      map_laszip_point(
          laszip_.point(), header_.metadata.point_format,
          [&](const void* member, Size start, Size bytes) { std::memcpy(record + start, member, bytes); },
          [&](int member, Size start, int first_bit, int) {
            record[start] |= member << first_bit;
            return member;
          });
    }
  }

 private:
  void check(int status) const {
    if (status != 0) throw Error("truncated or damaged: LASzip failed at " + laszip_.error());
  }

  const LasHeader& header_;
  LaszipHandle laszip_{laszip_close_reader};
  Size next_ = 0;
};

/// Compresses LAS records. The caller writes the header, with record() among its variable-length records.
class LazEncoder {
 public:
  LazEncoder(int point_format, Size point_bytes) : point_format_(point_format), point_bytes_(point_bytes) {
    check(laszip_set_point_type_and_size(laszip_.get(), point_format, point_bytes));
    check(laszip_request_native_extension(laszip_.get(), 1));
  }

  LasRecord record() const {
    constexpr Size record_header_bytes = 54;
    laszip_U8* bytes = nullptr;
    laszip_U32 size = 0;
    check(laszip_create_laszip_vlr(laszip_.get(), &bytes, &size));
    return {"laszip encoded", 22204, "LASzip", std::string(bytes + record_header_bytes, bytes + size)};
  }

  void begin(std::ostream& stream) { check(laszip_open_writer_stream(laszip_.get(), stream, 1, 1)); }

  void encode(const char* records, Size count) {
    laszip_point& point = laszip_.point();
    for (const char* record = records; count > 0; --count, record += point_bytes_) {
      map_laszip_point(
          point, point_format_,
          [&](void* member, Size start, Size bytes) { std::memcpy(member, record + start, bytes); },
          [&](int, Size start, int first_bit, int bits) { return (record[start] >> first_bit) & ((1 << bits) - 1); });
      if (is_extended_las_format(point_format_)) {  // LASzip wants these flags in their older place too.
        point.extended_point_type = 1;
        point.synthetic_flag = point.extended_classification_flags & 1;
        point.keypoint_flag = (point.extended_classification_flags >> 1) & 1;
        point.withheld_flag = (point.extended_classification_flags >> 2) & 1;
      }
      check(laszip_write_point(laszip_.get()));
    }
  }

  void end() { check(laszip_close_writer(laszip_.get())); }

 private:
  void check(int status) const {
    if (status != 0) throw Unwritable("LASzip failed at " + laszip_.error());
  }

  int point_format_;
  Size point_bytes_;
  LaszipHandle laszip_{laszip_close_writer};
};

#else

inline constexpr bool has_laszip = false;

struct LazEncoder {
  LazEncoder(int, Size) { throw Unwritable(laszip_missing); }
  LasRecord record() const { return {}; }
  void begin(std::ostream&) {}
  void encode(const char*, Size) {}
  void end() {}
};

#endif

}  // namespace mrc::detail
