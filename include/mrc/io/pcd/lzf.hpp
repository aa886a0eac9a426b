#pragma once

#include <vector>

#include "mrc/io/stream/file_reader.hpp"

#ifdef MRC_HAS_LZF
#include <liblzf/lzf.h>
#endif

namespace mrc::detail {

#ifdef MRC_HAS_LZF

inline constexpr bool has_lzf = true;

/// Reads `packed_bytes` that must expand to exactly `bytes`.
inline std::vector<char> read_lzf(FileReader& reader, Size packed_bytes, Size bytes) {
  constexpr Size best_ratio = 88;  // Three bytes repeat at most 264.
  const char* packed = reader.take_bytes(packed_bytes);
  if (bytes > best_ratio * packed_bytes)
    reader.fail("damaged: ", packed_bytes, " compressed bytes cannot hold ", bytes);
  std::vector<char> data(bytes);
  if (lzf_decompress(packed, packed_bytes, data.data(), bytes) != data.size())
    reader.fail("damaged: the compressed data is invalid");
  return data;
}

#else

inline constexpr bool has_lzf = false;

inline std::vector<char> read_lzf(FileReader& reader, Size, Size) {
  reader.fail(
      "this build has no liblzf, which compressed PCD needs; install it and build again, or save the file as binary");
}

#endif

}  // namespace mrc::detail
