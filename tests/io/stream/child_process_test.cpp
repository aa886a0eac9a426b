#include "mrc/io/stream/child_process.hpp"

#include <catch2/catch.hpp>

TEST_CASE("a child process gives its buffer, its errors, and an error for its crash") {
  const mrc::detail::ChildProcess child(1, [](mrc::Size task, char* buffer) {
    if (task == 1) throw mrc::Error("task 1 failed");
    if (task == 2) std::abort();
    *buffer = static_cast<char>(task);
  });
  child.start(7);
  CHECK(*child.finish() == 7);
  child.start(1);
  CHECK_THROWS_WITH(child.finish(), "task 1 failed");
  for (const mrc::Size task : {2, 7}) {
    child.start(task);
    CHECK_THROWS_WITH(child.finish(), Catch::Contains("damaged"));
  }
}
