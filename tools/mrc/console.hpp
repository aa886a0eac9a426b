#pragma once

// Results go to standard output; all that is here goes to standard error.

#include <chrono>
#include <string>
#include <string_view>

namespace mrc::cli {

void print_error(std::string_view message);
void print_warning(std::string_view message);

/// As in "2:05" or "1:02:05".
std::string clock_time(double seconds);

/// Notes and a progress line, which a terminal shows in place and a log gets now and then.
class Console {
 public:
  explicit Console(bool quiet);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  void note(std::string_view message);
  void progress(std::string_view line);
  void progress_bar(double done, std::ptrdiff_t total, std::string_view things);
  void clear();

 private:
  bool quiet_;
  bool terminal_;
  bool line_shown_ = false;
  std::string line_;
  std::chrono::steady_clock::time_point began_, shown_at_;
};

/// From this call on, the first Ctrl-C or termination request only sets `interrupted`. A second one ends the program.
void catch_interrupts();
bool interrupted();

}  // namespace mrc::cli
