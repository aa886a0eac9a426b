#include "loss_curves.hpp"

#include <iterator>
#include <sstream>

#include "png.hpp"

namespace mrc::cli {
namespace {

constexpr std::string_view first_loss_columns = "step,seconds,";
constexpr int chart_width = 640, chart_height = 360;

template <class Cell>
std::vector<Cell> cells_of(std::string line) {
  std::ranges::replace(line, ',', ' ');
  std::istringstream cells(line);
  return {std::istream_iterator<Cell>(cells), {}};
}

Image draw_chart(const LossCurves& curves, std::size_t column) {
  constexpr double left = 100, right = chart_width - 40, top = 44, bottom = chart_height - 56;
  const std::vector<LossCurves::Row>& rows = curves.rows;
  // The first losses are so high that they would flatten the rest, so the axis does not stretch to hold them.
  const auto [least, most] = std::ranges::minmax_element(rows.begin() + std::ssize(rows) / 20, rows.end(), {},
                                                         [&](const auto& row) { return row.losses[column]; });
  const double margin = std::max((most->losses[column] - least->losses[column]) / 10, 1e-3);
  const double low = least->losses[column] - margin, high = most->losses[column] + margin;
  const auto steps = static_cast<double>(std::max<Size>(rows.back().step, 3));
  const auto x = [&](Size step) { return std::lerp(left, right, static_cast<double>(step) / steps); };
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
    draw_text(chart, {left - 8, y(loss)}, detail::join(loss), Align::right);
  }
  const auto spot = [&](std::size_t i) { return Spot{x(rows[i].step), y(rows[i].losses[column])}; };
  for (std::size_t i = 0; i < rows.size(); ++i) chart.line(spot(i > 0 ? i - 1 : 0), spot(i), 2, measured_colour);

  chart.rectangle({0, 0}, {chart_width, top - 8}, white);
  draw_text(chart, {left, top / 2}, curves.names[column]);
  draw_text(chart, {(left + right) / 2, bottom + 40}, "step", Align::centre);
  return chart;
}

}  // namespace

std::optional<LossCurves> LossCurves::read_csv(std::istream& csv) {
  std::string line;

  if (!std::getline(csv, line) || !line.starts_with(first_loss_columns)) return {};
  LossCurves curves{cells_of<std::string>(line.substr(first_loss_columns.size())), {}};
  while (std::getline(csv, line)) {
    const std::vector<double> cells = cells_of<double>(line);
    if (cells.size() != 2 + curves.names.size()) return {};
    curves.rows.push_back({std::llround(cells[0]), cells[1], {cells.begin() + 2, cells.end()}});
  }
  return curves;
}

void LossCurves::write_csv(std::ostream& csv) const {
  csv << first_loss_columns;
  for (const std::string& name : names) csv << name << (&name == &names.back() ? '\n' : ',');
  for (const Row& row : rows) {
    csv << row.step << ',' << row.seconds;
    for (const double loss : row.losses) csv << ',' << loss;
    csv << '\n';
  }
}

Image LossCurves::draw() const {
  Image image(2 * chart_width, ceil_div(std::ssize(names), 2) * chart_height);
  for (int i = 0; i < std::ssize(names); ++i)
    image.paste(draw_chart(*this, i), i % 2 * chart_width, i / 2 * chart_height);
  return image;
}

}  // namespace mrc::cli
