#pragma once

#include "complete/preview.hpp"
#include "mrc/io/table/table_file.hpp"
#include "paths.hpp"

namespace mrc::cli {

/// The script in it reads `rows` and `clouds`, which take the place of the marker.
inline constexpr std::string_view page_template =
#include "page.html.inc"
    ;

/// Its mark is its head, up to the title.
inline bool is_own_page(const fs::path& path) {
  const std::string_view head = page_template.substr(0, page_template.find("</title>"));
  return start_of(path, head.size()) == head;
}

/// Every `stride`th point, with two digits in base 64 to a coordinate.
inline std::string in_base_64(const Preview::Cloud& cloud, Size stride) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (Size i = 0; i < std::ssize(cloud); i += stride)
    for (const int value : cloud[i])
      text += {digits[(value + Preview::steps) / 64], digits[(value + Preview::steps) % 64]};
  return text;
}

/// With no "<" left, nothing in a name can end the script element.
inline void write_in_script(std::ostream& page, const Json& value) {
  for (const char letter : json_text(value)) page << (letter == '<' ? "\\u003c" : std::string_view(&letter, 1));
}

/// One self-contained page: the report's rows as a table, each beside its preview, which can be turned.
inline void write_page(const std::filesystem::path& html, const Table& report, const std::vector<Preview>& previews) {
  // A large batch is thinned further, to keep the page quick to open and small enough to send.
  constexpr Size most_points = 4'000'000;
  Size points = 0;
  for (const Preview& preview : previews) points += std::ssize(preview.measured) + std::ssize(preview.added);
  const Size stride = 1 + points / most_points;

  Json clouds = Json::array();
  for (const Preview& preview : previews) {
    clouds.push_back({{"measured", in_base_64(preview.measured, stride)},
                      {"added", in_base_64(preview.added, stride)},
                      {"radius", preview.radius}});
  }
  write_atomically(html, [&](std::ostream& page) {
    constexpr std::string_view marker = "@REPORT@";
    const std::size_t at = page_template.find(marker);
    page << page_template.substr(0, at);
    write_in_script(page, {{"rows", table_json(report)}, {"clouds", std::move(clouds)}, {"steps", Preview::steps}});
    page << page_template.substr(at + marker.size());
  });
}

}  // namespace mrc::cli
