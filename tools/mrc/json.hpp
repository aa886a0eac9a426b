#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace mrc::cli {

using Json = nlohmann::ordered_json;

/// File names and labels need not be UTF-8.
inline std::string json_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace mrc::cli
