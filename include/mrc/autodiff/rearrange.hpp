#pragma once

// Ops that move or add up values. They come in pairs, each the other's gradient.

#include "mrc/autodiff/elementwise.hpp"
#include "mrc/autodiff/row_functions.hpp"

namespace mrc {

template <Backend B>
MRC_NOINLINE Var<B> reshape(Var<B> x, Size rows, Size cols) {
  detail::require(rows * cols == x.size(), "reshape: cannot make ", rows, " x ", cols, " of ", x.rows, " x ", x.cols);
  if (rows == x.rows && cols == x.cols) return x;
  return x.tape->record_unary(x, {x.data, rows, cols}, [=](Var<B> g, Var<B>) { return reshape(g, x.rows, x.cols); });
}

/// Follows each block of `block_rows` rows with copies of itself, so that it stands `times` times.
template <Backend B>
Var<B> repeat(Var<B> x, Size times, Size block_rows = 1) {
  detail::require(times > 0 && block_rows > 0 && x.rows % block_rows == 0, "repeat: cannot repeat ", x.rows, " rows ",
                  times, " times in blocks of ", block_rows);
  if (times == 1) return x;
  const auto out = x.tape->matrix(x.rows * times, x.cols);
  x.backend().repeat({x.rows / block_rows, times, block_rows * x.cols}, x.data, out.data);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) { return sum_blocks(g, times, block_rows); });
}

/// Adds up each run of `times` blocks of `block_rows` rows.
template <Backend B>
Var<B> sum_blocks(Var<B> x, Size times, Size block_rows = 1) {
  detail::require(times > 0 && block_rows > 0 && x.rows % (times * block_rows) == 0, "sum_blocks: cannot cut ", x.rows,
                  " rows into runs of ", times, " blocks of ", block_rows);
  if (times == 1) return x;
  const auto out = x.tape->matrix(x.rows / times, x.cols);
  x.backend().sum({out.rows / block_rows, times, block_rows * x.cols}, x.data, out.data);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) { return repeat(g, times, block_rows); });
}

/// rows x 1
template <Backend B>
Var<B> row_sums(Var<B> x) {
  return sum_blocks(reshape(x, x.size(), 1), x.cols);
}

/// rows x 1: each row's Euclidean length.
template <Backend B>
Var<B> row_norms(Var<B> x) {
  return sqrt(row_sums(square(x)));
}

/// Multiplies each of the equal parts of x by its own value of `factors`.
template <Backend B>
Var<B> scale_parts(Var<B> x, Var<B> factors) {
  return x * reshape(repeat(reshape(factors, factors.size(), 1), x.size() / factors.size()), x.rows, x.cols);
}

/// 1 x 1
template <Backend B>
Var<B> mean(Var<B> x) {
  return 1 / static_cast<double>(x.size()) * row_sums(reshape(x, 1, x.size()));
}

/// x is `clouds` matrices one under another, and `indices`, in the back end's memory, picks `count` rows of each.
template <Backend B>
Var<B> gather(Var<B> x, const Index* indices, Size count, Size clouds = 1) {
  detail::require(clouds > 0 && x.rows % clouds == 0, "gather: cannot cut ", x.rows, " rows into ", clouds, " clouds");
  const auto out = x.tape->matrix(clouds * count, x.cols);
  x.backend().gather({indices, clouds, count, x.rows / clouds, x.cols}, x.data, out.data);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) { return scatter(g, indices, x.rows / clouds, clouds); });
}

/// Adds each row of x to the row that `indices` names, in `clouds` matrices of `size` rows.
template <Backend B>
Var<B> scatter(Var<B> x, const Index* indices, Size size, Size clouds = 1) {
  detail::require(clouds > 0 && x.rows % clouds == 0, "scatter: cannot cut ", x.rows, " rows into ", clouds, " clouds");
  const auto out = x.tape->matrix(clouds * size, x.cols);
  x.backend().scatter({indices, clouds, x.rows / clouds, size, x.cols}, x.data, out.data);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) { return gather(g, indices, x.rows / clouds, clouds); });
}

namespace detail {

/// Numbers each cloud's rows from `first`.
struct CountUp {
  Index* out;
  Size period, first;
  MRC_HOST_DEVICE void operator()(Size i) const { out[i] = static_cast<Index>(first + i % period); }
};

template <Backend B>
const Index* count_up(Tape<B>& tape, Size clouds, Size count, Size first = 0) {
  auto* indices = tape.template take<Index>(clouds * count);
  tape.backend().for_each(CountUp{indices, count, first}, clouds * count);
  return indices;
}

}  // namespace detail

/// The first `count` rows of each of `clouds` matrices.
template <Backend B>
Var<B> leading_rows(Var<B> x, Size count, Size clouds = 1) {
  detail::require(count * clouds <= x.rows, "leading_rows: cannot take ", clouds, " x ", count, " of ", x.rows,
                  " rows");
  return count * clouds == x.rows ? x : gather(x, detail::count_up(*x.tape, clouds, count), count, clouds);
}

/// For each of `clouds` matrices, a's rows and then b's.
template <Backend B>
Var<B> concatenate(Var<B> a, Var<B> b, Size clouds = 1) {
  const Size first = a.rows / clouds, second = b.rows / clouds;
  const Var<B> above = scatter(a, detail::count_up(*a.tape, clouds, first), first + second, clouds);
  return above + scatter(b, detail::count_up(*a.tape, clouds, second, first), first + second, clouds);
}

/// Cuts each of `clouds` matrices into `blocks` blocks and takes the first row of each, then the second, and so on.
template <Backend B>
Var<B> interleave(Var<B> x, Size blocks, Size clouds = 1) {
  detail::require(blocks > 0 && clouds > 0 && x.rows % (clouds * blocks) == 0, "interleave: cannot cut ", x.rows,
                  " rows into ", clouds, " x ", blocks, " blocks");
  const Size block_rows = x.rows / (clouds * blocks);
  if (blocks == 1 || block_rows == 1) return x;
  const auto out = x.tape->matrix(x.rows, x.cols);
  x.backend().for_each_row(detail::Interleave<typename B::Scalar>{x.data, out.data, blocks, block_rows, x.cols}, x.rows,
                           x.cols);
  return x.tape->record_unary(x, out, [=](Var<B> g, Var<B>) { return interleave(g, block_rows, clouds); });
}

}  // namespace mrc
