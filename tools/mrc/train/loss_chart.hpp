#pragma once

#include <algorithm>
#include <format>
#include <ranges>

#include "mrc/cloud/table.hpp"
#include "png.hpp"

namespace mrc::cli {

inline constexpr int chart_width = 640, chart_height = 360;

/// NaN if the cell holds none.
inline double number_in(const Cell& cell) {
  if (const auto* count = std::get_if<Size>(&cell)) return static_cast<double>(*count);
  return std::holds_alternative<double>(cell) ? std::get<double>(cell) : NAN;
}

/// One column against the first, which is the step. There must be a row.
inline Image draw_chart(const Table& losses, Size column) {
  constexpr double left = 100, right = chart_width - 40, top = 44, bottom = chart_height - 56;
  const auto step_at = [&](Size row) { return number_in(losses.rows[row].front()); };
  const auto loss_at = [&](Size row) { return number_in(losses.rows[row][column]); };
  // The first losses are so high that they would flatten the rest, so the axis does not stretch to hold them.
  const Size rows = std::ssize(losses.rows);
  const auto [least, most] = std::ranges::minmax(std::views::iota(rows / 20, rows) | std::views::transform(loss_at));
  const double margin = std::max((most - least) / 10, 1e-3), low = least - margin, high = most + margin;
  const double steps = std::max(step_at(rows - 1), 3.0);
  const auto x = [&](double step) { return std::lerp(left, right, step / steps); };
  const auto y = [&](double loss) { return std::lerp(bottom, top, (loss - low) / (high - low)); };

  Image chart(chart_width, chart_height);
  const auto steps_per_tick = static_cast<Size>(round_step(steps / 2));
  for (Size step = 0; x(step) <= right; step += steps_per_tick) {
    chart.rectangle({x(step), top}, {x(step) + 1, bottom}, faint_ink);
    draw_text(chart, {x(step), bottom + 16}, std::to_string(step), Align::centre);
  }
  const double loss_per_tick = round_step((high - low) / 3);
  for (Size tick = std::ceil(low / loss_per_tick); tick <= high / loss_per_tick; ++tick) {
    const double loss = tick * loss_per_tick;
    chart.rectangle({left, y(loss)}, {right, y(loss) + 1}, faint_ink);
    draw_text(chart, {left - 8, y(loss)}, std::format("{:g}", loss), Align::right);
  }
  const auto spot = [&](Size row) { return Spot{x(step_at(row)), y(loss_at(row))}; };
  for (Size row = 0; row < rows; ++row) chart.line(spot(row > 0 ? row - 1 : 0), spot(row), 2, measured_colour);

  chart.rectangle({0, 0}, {chart_width, top - 8}, white);
  draw_text(chart, {left, top / 2}, losses.columns[column]);
  draw_text(chart, {(left + right) / 2, bottom + 40}, "step", Align::centre);
  return chart;
}

/// A chart for each column from `first` on.
inline Image draw_charts(const Table& losses, Size first) {
  const Size count = std::ssize(losses.columns) - first;
  Image image(2 * chart_width, ceil_div(count, 2) * chart_height);
  for (int i = 0; i < count; ++i) image.paste(draw_chart(losses, first + i), i % 2 * chart_width, i / 2 * chart_height);
  return image;
}

}  // namespace mrc::cli
