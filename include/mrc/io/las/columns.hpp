#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "mrc/cloud/colour.hpp"
#include "mrc/cloud/field_names.hpp"
#include "mrc/io/las/extra_bytes.hpp"
#include "mrc/io/stream/record_writer.hpp"

namespace mrc::detail {

/// An attribute of a LAS record and the field that fills it, if any.
struct LasColumn {
  LasAttribute attribute;
  const Field* field = nullptr;

  double stored(Size row) const {
    const double value = (*field)[row];
    if (attribute.no_data && std::isnan(value)) return *attribute.no_data;
    if (!attribute.is_scaled()) return value;
    const double steps = (value - attribute.offset) / attribute.scale;
    return is_integer() ? std::round(steps) : steps;
  }

  /// Whether `stored` differs from the field's own values.
  bool is_converted() const {
    return attribute.is_scaled() || (attribute.no_data && std::holds_alternative<std::vector<double>>(field->values));
  }

  bool is_integer() const {
    return !std::holds_alternative<float>(attribute.type) && !std::holds_alternative<double>(attribute.type);
  }

  /// Whether every value of the field would read back as it is.
  bool is_exact() const {
    if (attribute.bits == 0 && !attribute.is_scaled() && type_of(field->values).index() == attribute.type.index())
      return true;
    if (const auto* bytes = std::get_if<std::vector<std::uint8_t>>(&field->values);
        bytes != nullptr && attribute.bits != 0)
      return std::reduce(bytes->begin(), bytes->end(), 0, std::bit_or()) >> attribute.bits == 0;
    const auto in_type = [&]<class T>(T) {
      for (Size row = 0, rows = field->size(); row < rows; ++row) {
        const double value = stored(row);
        if (attribute.is_scaled() && value != attribute.no_data &&
            value * attribute.scale + attribute.offset != (*field)[row])
          return false;
        if constexpr (std::is_integral_v<T>) {
          const double end = std::ldexp(1.0, attribute.bits != 0 ? attribute.bits : std::numeric_limits<T>::digits);
          if (!(value >= std::numeric_limits<T>::min() && value < end && value == std::trunc(value))) return false;
        } else if (std::is_same_v<T, float> && !fits_float(value)) {
          return false;
        }
      }
      return true;
    };
    return std::visit(in_type, attribute.type);
  }
};

/// Gives every field a place in a record: a standard attribute if it fits one exactly, and extra bytes otherwise.
class LasColumns {
 public:
  LasColumns(const Cloud& cloud, const LasMetadata& metadata) : cloud_(cloud), is_placed_(cloud.fields.size()) {
    // LAS colours span 16 bits, but those that came from LAS go back as they were.
    const Field* red = cloud.find_field("red");
    if (!cloud.las || red == nullptr || std::holds_alternative<std::vector<std::uint8_t>>(red->values))
      colour_ = find_colour(cloud);
    for (const char* name : {"X", "Y", "Z"}) names_.claim(name);
    for (const LasAttribute& attribute : las_standard_attributes(metadata.point_format)) add_standard(attribute);
    for (const LasExtraBytes& extra : metadata.extra_bytes) add_described(extra);
    for (const Field& field : cloud.fields) {
      if (!is_placed_[&field - cloud.fields.data()]) add_new(field);
    }
  }

  const std::vector<LasColumn>& all() const { return columns_; }
  const std::string& descriptors() const { return descriptors_; }
  Size point_bytes() const { return columns_.back().attribute.end(); }

 private:
  void place(const Field* field) { is_placed_[field - cloud_.fields.data()] = true; }

  void add(const LasColumn& column) {
    columns_.push_back(column);
    if (column.field != nullptr) place(column.field);
  }

  void add_standard(const LasAttribute& attribute) {
    names_.claim(attribute.name);
    const Size channel = std::ranges::find(colour_channels, attribute.name) - colour_channels.begin();
    if (colour_ && channel < 3) {
      stretched_[channel].values = colour_->stretched<std::uint16_t>(channel);
      columns_.push_back({attribute, &stretched_[channel]});
      return place(colour_->channels[channel]);
    }
    LasColumn column{attribute, find_loosely(cloud_, attribute.name)};
    if (column.field != nullptr && !column.is_exact()) column.field = nullptr;
    add(column);
  }

  void add_described(const LasExtraBytes& extra) {
    std::vector<LasColumn> components;
    for (const LasAttribute& attribute : LasDescriptor::attributes(extra.descriptor, point_bytes())) {
      const Field* field = cloud_.find_field(extra.fields.at(components.size()));
      components.push_back({attribute, field});
      if (field == nullptr || is_placed_[field - cloud_.fields.data()] || !components.back().is_exact()) return;
    }
    for (const LasColumn& column : components) {
      names_.claim(column.attribute.name);
      add(column);
    }
    descriptors_ += LasDescriptor::without_range(extra.descriptor);
  }

  void add_new(const Field& field) {
    std::string name = names_.claim(field.name.substr(0, LasDescriptor::name_bytes));
    constexpr Size room_for_number = 5;
    if (std::ssize(name) > LasDescriptor::name_bytes)
      name = names_.claim(name.substr(0, LasDescriptor::name_bytes - room_for_number));
    add({{name, type_of(field.values), point_bytes()}, &field});
    descriptors_ += LasDescriptor::describe(name, type_of(field.values));
  }

  const Cloud& cloud_;
  std::optional<ColourFields> colour_;
  std::array<Field, 3> stretched_;
  std::vector<bool> is_placed_;
  std::vector<LasColumn> columns_;
  std::string descriptors_;
  FieldNames names_;
};

}  // namespace mrc::detail
