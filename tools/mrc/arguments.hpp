#pragma once

// Where CLI11 is too clever: it reads 010 as octal, takes "nan" for a number, and splits "[a,b]" into a list.

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <utility>

namespace mrc::cli {

/// Takes off leading zeros, and returns the complaint if the text is not a finite decimal number.
inline std::string make_decimal(std::string& text, bool is_unsigned) {
  const std::size_t start = text.starts_with('+') || (text.starts_with('-') && !is_unsigned) ? 1 : 0;
  double value = 0;
  const auto [end, error] = std::from_chars(text.data() + start, text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value) || std::signbit(value))
    return "'" + text + "' is not a finite decimal number" + (is_unsigned ? " from 0 up" : "");
  while (text[start] == '0' && text[start + 1] >= '0' && text[start + 1] <= '9') text.erase(start, 1);
  return {};
}

/// Throws CLI::ParseError.
inline void parse_strictly(CLI::App& app, std::span<char*> arguments) {
  static constexpr char guard = '\0';  // After a closing bracket, until CLI11 has looked. No argument can hold one.
  for (CLI::App* command : app.get_subcommands({})) {
    // g++ warns falsely inside the overload that lists options for changing.
    for (const CLI::Option* option : std::as_const(*command).get_options()) {
      const std::string name = option->get_type_name(), type = name.substr(0, name.find(':'));
      const bool is_number = std::set<std::string>{"INT", "UINT", "FLOAT", "N", "I/N"}.contains(type);
      const auto mend = [is_number, type](std::string& text) {
        std::erase(text, guard);
        return is_number ? make_decimal(text, type == "UINT") : "";
      };
      if (option->get_expected_max() > 0) command->get_option(option->get_name())->transform(CLI::Validator(mend, ""));
    }
  }
  std::vector<std::string> reversed(std::from_range, arguments | std::views::reverse);
  for (std::string& argument : reversed) {
    if (argument.starts_with('[')) argument += guard;
  }
  app.parse(reversed);
}

/// The options that were given to a command and can change a result.
inline std::string options_as_given(const CLI::App& command) {
  const std::set<std::string> others{"--output", "--prior",     "--report",    "--preview",       "--threads",
                                     "--quiet",  "--overwrite", "--recursive", "--skip-existing", "--shard"};
  std::string text;
  for (const CLI::Option* option : command.get_options()) {
    if (option->count() == 0 || option->get_positional() || others.contains(option->get_name())) continue;
    text += (text.empty() ? "" : " ") + option->get_name();
    if (option->get_expected_max() > 0)
      text += ' ' + std::ranges::to<std::string>(option->results() | std::views::join_with(','));
  }
  return text;
}

}  // namespace mrc::cli
