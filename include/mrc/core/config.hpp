#pragma once

#include <cstdint>
#include <string_view>

#ifdef __CUDACC__
#define MRC_HOST_DEVICE __host__ __device__
#else
#define MRC_HOST_DEVICE
#endif

// CPU kernels take the instruction set of the function that they are inlined into, so inlining is not optional. g++
// flattens that function in one go; told to inline every level as well, it would optimise a kernel again at each.
#if !defined(__NO_INLINE__) && !defined(__clang__)
#define MRC_INLINE_LAMBDA
#else
#define MRC_INLINE_LAMBDA __attribute__((always_inline))
#endif
#define MRC_INLINE inline MRC_INLINE_LAMBDA

// For bookkeeping that has many callers, whose copies would only lengthen the build. `cold` would save a little more,
// but g++ then stops optimising whatever follows a call, in the application's own functions too.
#define MRC_NOINLINE [[gnu::noinline]]

namespace mrc {

inline constexpr std::string_view version = "0.1.0";  // CMakeLists.txt reads this line.

/// A count, offset or stride.
using Size = std::int64_t;

/// A point's position within its own cloud.
using Index = std::int32_t;
inline constexpr Index no_index = -1;

MRC_HOST_DEVICE constexpr Size ceil_div(Size count, Size unit) { return (count + unit - 1) / unit; }
MRC_HOST_DEVICE constexpr Size round_up(Size count, Size unit) { return ceil_div(count, unit) * unit; }

}  // namespace mrc
