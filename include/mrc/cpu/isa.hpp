#pragma once

// The instruction sets. A kernel is written once, against Pack, and `compiled` builds it for each of them, so an
// application needs no -march flag. Vectors cross these functions by reference, which no calling convention affects.

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <string_view>
#include <type_traits>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "mrc/core/config.hpp"

#ifdef __NVCC__  // It warns about this pragma, but still hands it to the host compiler.
#define MRC_UNROLL \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 16") _Pragma("nv_diagnostic pop")
#else
#define MRC_UNROLL _Pragma("GCC unroll 16")
#endif

namespace mrc {

/// Each includes those before it.
enum class Isa { portable, avx2, avx512 };

inline Isa best_isa() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f")) return Isa::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Isa::avx2;
#endif
  return Isa::portable;
}

inline std::string_view name(Isa isa) { return isa == Isa::avx512 ? "avx512" : isa == Isa::avx2 ? "avx2" : "portable"; }

namespace detail {

/// For each set of lanes, given as bits: those lanes and then the others, a byte for each.
template <int Lanes>
inline constexpr auto chosen_lanes_first = [] {
  std::array<std::uint64_t, 1 << Lanes> orders{};
  for (unsigned chosen = 0; chosen < orders.size(); ++chosen) {
    int front = 0, back = Lanes - 1;
    for (int lane = 0; lane < Lanes; ++lane) {
      orders[chosen] |= static_cast<std::uint64_t>(lane) << 8 * ((chosen >> lane & 1) != 0 ? front++ : back--);
    }
  }
  return orders;
}();

/// A kernel works on a copy of its captures, which the compiler knows that no store can change.
template <class Kernel>
MRC_INLINE Kernel copy_of(const void* kernel) {
  return *static_cast<const Kernel*>(kernel);
}

#ifdef __x86_64__  // Here the next set serves only processors before AVX2, so a short build counts for more than speed.
#define MRC_FLATTEN
#define MRC_BY_LANES MRC_NOINLINE
#else
#define MRC_FLATTEN [[gnu::flatten]]
#define MRC_BY_LANES
#endif

/// The compiler's own vectors. Those of 16 bytes are NEON on Arm and SSE2 on x86.
template <class T, int Bytes = 16>
struct Portable {
  using Scalar = T;
  using Vector [[gnu::vector_size(Bytes)]] = T;
  using Mask [[gnu::vector_size(Bytes)]] = std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>;
  static constexpr int lanes = Bytes / sizeof(T);
  static constexpr int tile_vectors = 2;

  static void broadcast(Vector& out, T value) { out = value - Vector{}; }
  MRC_BY_LANES static void load_first(Vector& out, const T* from, int count) {
    for (int i = 0; i < lanes; ++i) out[i] = i < count ? from[i] : 0;
  }
  MRC_BY_LANES static void store_first(const Vector& value, T* to, int count) {
    for (int i = 0; i < lanes; ++i) {
      if (i < count) to[i] = value[i];
    }
  }
  static void multiply_add(Vector& sum, const Vector& a, const Vector& b) { sum += a * b; }
  MRC_BY_LANES static void fused_multiply_add(Vector& sum, const Vector& a, const Vector& b) {
    for (int i = 0; i < lanes; ++i) sum[i] = std::fma(a[i], b[i], sum[i]);
  }
  static void root(Vector& value) {
    for (int i = 0; i < lanes; ++i) value[i] = std::sqrt(value[i]);
  }
  static void replace_if_less(Vector& value, const Vector& a, const Vector& b, const Vector& with) {
    value = a < b ? with : value;
  }
  static void raise(Vector& value, const Vector& to) { value = value < to ? to : value; }
  static void lower(Vector& value, const Vector& to) { value = to < value ? to : value; }
  static unsigned less_bits(const Vector& a, const Vector& b) {
    unsigned bits = 0;
    for (int i = 0; i < lanes; ++i) bits |= static_cast<unsigned>(a[i] < b[i]) << i;
    return bits;
  }
  static T total(const Vector& value) {
    T sum = 0;
    for (int i = 0; i < lanes; ++i) sum += value[i];
    return sum;
  }
  static void precedes(Mask& mask, const Vector& a, const Vector& a_tie, const Vector& b, const Vector& b_tie) {
    mask = (a < b) | ((a == b) & (a_tie < b_tie));
  }
  static void equal(Mask& mask, const Vector& a, const Vector& b) { mask = a == b; }
  static void replace(Vector& value, const Mask& mask, const Vector& with) { value = mask < 0 ? with : value; }
  static unsigned bits(const Mask& mask) {
    unsigned bits = 0;
    for (int i = 0; i < lanes; ++i) bits |= mask[i] & 1U << i;
    return bits;
  }
  static void partition(Vector& value, unsigned chosen) {
    const Vector before = value;
    for (int i = 0; i < lanes; ++i) value[i] = before[chosen_lanes_first<lanes>[chosen] >> 8 * i & 0xff];
  }

  template <class Kernel, class... Arguments>
  MRC_FLATTEN MRC_NOINLINE static void run(const void* kernel, Arguments... arguments) {
    copy_of<Kernel>(kernel)(Portable{}, arguments...);
  }
};
#undef MRC_FLATTEN
#undef MRC_BY_LANES

#ifdef __x86_64__

#define MRC_AVX2 [[gnu::target("avx2,fma,prfchw")]]
struct Avx2 : Portable<float, 32> {
  MRC_AVX2 static void broadcast(Vector& out, float value) { out = _mm256_set1_ps(value); }
  MRC_AVX2 static __m256i first_lanes(int count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
  }
  MRC_AVX2 static void load_first(Vector& out, const float* from, int count) {
    out = _mm256_maskload_ps(from, first_lanes(count));
  }
  MRC_AVX2 static void store_first(const Vector& value, float* to, int count) {
    _mm256_maskstore_ps(to, first_lanes(count), value);
  }
  MRC_AVX2 static void multiply_add(Vector& sum, const Vector& a, const Vector& b) { sum = _mm256_fmadd_ps(a, b, sum); }
  MRC_AVX2 static void fused_multiply_add(Vector& sum, const Vector& a, const Vector& b) { multiply_add(sum, a, b); }
  MRC_AVX2 static void root(Vector& value) { value = _mm256_sqrt_ps(value); }
  MRC_AVX2 static void replace_if_less(Vector& value, const Vector& a, const Vector& b, const Vector& with) {
    value = _mm256_blendv_ps(value, with, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
  }
  MRC_AVX2 static void raise(Vector& value, const Vector& to) { value = _mm256_max_ps(to, value); }
  MRC_AVX2 static void lower(Vector& value, const Vector& to) { value = _mm256_min_ps(to, value); }
  MRC_AVX2 static unsigned less_bits(const Vector& a, const Vector& b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
  }
  MRC_AVX2 static float total(const Vector& value) {
    const __m128 four = _mm256_castps256_ps128(value) + _mm256_extractf128_ps(value, 1);
    const __m128 two = four + _mm_movehl_ps(four, four);
    return two[0] + two[1];
  }
  MRC_AVX2 static unsigned bits(const Mask& mask) { return _mm256_movemask_ps(reinterpret_cast<__m256>(mask)); }
  MRC_AVX2 static void partition(Vector& value, unsigned chosen) {
    value = _mm256_permutevar8x32_ps(value, _mm256_cvtepu8_epi32(_mm_loadu_si64(&chosen_lanes_first<8>[chosen])));
  }

  template <class Kernel, class... Arguments>
  MRC_AVX2 [[gnu::flatten, gnu::noinline]] static void run(const void* kernel, Arguments... arguments) {
    copy_of<Kernel>(kernel)(Avx2{}, arguments...);
  }
};

struct Avx2Double : Portable<double, 32> {
  MRC_AVX2 static void broadcast(Vector& out, double value) { out = _mm256_set1_pd(value); }
  MRC_AVX2 static void fused_multiply_add(Vector& sum, const Vector& a, const Vector& b) {
    sum = _mm256_fmadd_pd(a, b, sum);
  }
  MRC_AVX2 static void raise(Vector& value, const Vector& to) { value = _mm256_max_pd(to, value); }
  MRC_AVX2 static void lower(Vector& value, const Vector& to) { value = _mm256_min_pd(to, value); }
  MRC_AVX2 static unsigned less_bits(const Vector& a, const Vector& b) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
  }
  MRC_AVX2 static unsigned bits(const Mask& mask) { return _mm256_movemask_pd(reinterpret_cast<__m256d>(mask)); }
  MRC_AVX2 static void partition(Vector& value, unsigned chosen) {
    // Each double moves as two floats.
    const __m256i low = _mm256_slli_epi64(_mm256_cvtepu8_epi64(_mm_loadu_si64(&chosen_lanes_first<4>[chosen])), 1);
    value = _mm256_castps_pd(_mm256_permutevar8x32_ps(_mm256_castpd_ps(value), low | (low + 1) << 32));
  }

  template <class Kernel, class... Arguments>
  MRC_AVX2 [[gnu::flatten, gnu::noinline]] static void run(const void* kernel, Arguments... arguments) {
    copy_of<Kernel>(kernel)(Avx2Double{}, arguments...);
  }
};
#undef MRC_AVX2

#define MRC_AVX512 [[gnu::target("avx512f,avx2,fma,prfchw")]]
struct Avx512 {
  using Scalar = float;
  using Vector [[gnu::vector_size(64)]] = float;
  using Mask = __mmask16;
  static constexpr int lanes = 16;
  static constexpr int tile_vectors = 4;

  MRC_AVX512 static void broadcast(Vector& out, float value) { out = _mm512_set1_ps(value); }
  MRC_AVX512 static void load_first(Vector& out, const float* from, int count) {
    out = _mm512_maskz_loadu_ps((1U << count) - 1, from);
  }
  MRC_AVX512 static void store_first(const Vector& value, float* to, int count) {
    _mm512_mask_storeu_ps(to, (1U << count) - 1, value);
  }
  MRC_AVX512 static void multiply_add(Vector& sum, const Vector& a, const Vector& b) {
    sum = _mm512_fmadd_ps(a, b, sum);
  }
  MRC_AVX512 static void fused_multiply_add(Vector& sum, const Vector& a, const Vector& b) { multiply_add(sum, a, b); }
  MRC_AVX512 static void root(Vector& value) { value = _mm512_sqrt_ps(value); }
  MRC_AVX512 static void replace_if_less(Vector& value, const Vector& a, const Vector& b, const Vector& with) {
    value = _mm512_mask_mov_ps(value, _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), with);
  }
  MRC_AVX512 static void raise(Vector& value, const Vector& to) { value = _mm512_max_ps(to, value); }
  MRC_AVX512 static void lower(Vector& value, const Vector& to) { value = _mm512_min_ps(to, value); }
  MRC_AVX512 static unsigned less_bits(const Vector& a, const Vector& b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
  }
  MRC_AVX512 static float total(const Vector& value) {
    return Avx2::total(__builtin_shufflevector(value, value, 0, 1, 2, 3, 4, 5, 6, 7) +
                       __builtin_shufflevector(value, value, 8, 9, 10, 11, 12, 13, 14, 15));
  }
  MRC_AVX512 static void precedes(Mask& mask, const Vector& a, const Vector& a_tie, const Vector& b,
                                  const Vector& b_tie) {
    mask = _mm512_kor(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ),
                      _mm512_mask_cmp_ps_mask(_mm512_cmp_ps_mask(a_tie, b_tie, _CMP_LT_OQ), a, b, _CMP_EQ_OQ));
  }
  MRC_AVX512 static void equal(Mask& mask, const Vector& a, const Vector& b) {
    mask = _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
  }
  MRC_AVX512 static void replace(Vector& value, const Mask& mask, const Vector& with) {
    value = _mm512_mask_mov_ps(value, mask, with);
  }
  static unsigned bits(const Mask& mask) { return mask; }
  MRC_AVX512 static void partition(Vector& value, unsigned chosen) {
    const __m512i lane = _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    const __m512i others =
        _mm512_maskz_expand_epi32(0xffff << std::popcount(chosen), _mm512_maskz_compress_epi32(~chosen, lane));
    value = _mm512_permutexvar_ps(_mm512_mask_compress_epi32(others, chosen, lane), value);
  }

  template <class Kernel, class... Arguments>
  MRC_AVX512 [[gnu::flatten, gnu::noinline]] static void run(const void* kernel, Arguments... arguments) {
    copy_of<Kernel>(kernel)(Avx512{}, arguments...);
  }
};
#undef MRC_AVX512

#endif

/// Networks use doubles only to check gradients, so only searches are worth compiling for wide ones.
enum class Workload { network, search };

/// A function that calls the Kernel at an address, with the tag of `isa` for scalar T and then the arguments. A kernel
/// is an inlined generic lambda.
template <class T, Workload workload, class Kernel, class... Arguments>
auto compiled([[maybe_unused]] Isa isa) -> void (*)(const void*, Arguments...) {
#ifdef __CUDA_ARCH__  // nvcc's passes for the GPU refuse vectors, and make no code from this anyway.
  return nullptr;
#else
#ifdef __x86_64__
  if constexpr (sizeof(T) == sizeof(float)) {
    if (isa == Isa::avx512) return Avx512::run<Kernel, Arguments...>;
    if (isa == Isa::avx2) return Avx2::run<Kernel, Arguments...>;
  } else if constexpr (workload == Workload::search) {
    if (isa >= Isa::avx2) return Avx2Double::run<Kernel, Arguments...>;
  }
#endif
  return Portable<T>::template run<Kernel, Arguments...>;
#endif
}

/// Runs part of a kernel as a function of its own, so that it is compiled once however many kernels have it.
template <class S, class Part>
MRC_INLINE void call_apart(const Part& part) {
  S::template run<Part>(&part);
}

/// Runs a kernel once, on this thread.
template <class T, Workload workload = Workload::network, class Kernel>
void with_isa(Isa isa, const Kernel& kernel) {
  compiled<T, workload, Kernel>(isa)(&kernel);
}

}  // namespace detail
}  // namespace mrc
