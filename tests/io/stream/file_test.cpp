#include "mrc/io/stream/file.hpp"

#include <sys/resource.h>
#include <sys/stat.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "mrc/io/cloud_file.hpp"
#include "support/temporary_folder.hpp"

namespace {

namespace fs = std::filesystem;
using Catch::Contains;
using mrc::test::TemporaryFolder;

void write_new(std::ostream& stream) { stream << "new"; }

/// Makes writes fail as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

}  // namespace

TEST_CASE("open_for_reading names the path and the cause") {
  const TemporaryFolder folder;
  CHECK_THROWS_WITH(mrc::open_for_reading(folder / "absent"), (folder / "absent").string() + ": no such file");
  CHECK_THROWS_WITH(mrc::open_for_reading(folder.path()), Contains("is a folder"));
  CHECK_THROWS_WITH(mrc::open_for_reading(folder.write("blank", "")), Contains("is empty"));
  REQUIRE(mkfifo((folder / "fifo").c_str(), 0600) == 0);
  CHECK_THROWS_WITH(mrc::open_for_reading(folder / "fifo"), Contains("is a pipe"));
  CHECK(mrc::open_for_reading(folder.write("full", "a")).get() == 'a');
}

TEST_CASE("write_atomically replaces a file and keeps its permissions and links") {
  const TemporaryFolder folder;
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("result", "old"), owner_only);
  fs::create_symlink("result", folder / "link");
  mrc::write_atomically(folder / GENERATE("result", "link"), write_new);
  CHECK(folder.read("result") == "new");
  CHECK(fs::status(folder / "result").permissions() == owner_only);
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(folder.entry_count() == 2);
}

TEST_CASE("a failed write leaves the folder as it was") {
  const TemporaryFolder folder;
  const fs::path path = folder.write("result", "old");
  SECTION("the writer throws") {
    const auto give_up = [](std::ostream& stream) {
      stream << "half" << std::flush;
      throw std::logic_error("gave up");
    };
    CHECK_THROWS_AS(mrc::write_atomically(path, give_up), std::logic_error);
  }
  SECTION("space runs out, on closing or before") {
    const std::string bytes(GENERATE(100, 100'000), 'a');
    const auto write_too_much = [&] {
      const FileSizeLimit limit(10);
      mrc::write_atomically(path, [&](std::ostream& stream) { stream << bytes; });
    };
    CHECK_THROWS_WITH(write_too_much(), Contains("result: cannot be written"));
  }
  SECTION("the path cannot be a file") {
    CHECK_THROWS_WITH(mrc::write_atomically(folder / "absent/result", write_new),
                      Contains("result: cannot be created"));
    CHECK_THROWS_WITH(mrc::write_atomically(folder.path(), write_new), Contains("is a folder"));
  }
  CHECK(folder.read("result") == "old");
  CHECK(folder.entry_count() == 1);
}

TEST_CASE("a cloud that does not fit on the disk leaves nothing, in any format") {
  const TemporaryFolder folder;
  mrc::Cloud cloud;
  mrc::Random random(1);
  while (cloud.size() < 5000) cloud.append({random.normal(), random.normal(), random.normal()});
  for (const mrc::detail::CloudFormat& format : mrc::detail::cloud_formats) {
    const fs::path path = folder / mrc::detail::join("a", format.extension);
    const auto write_too_much = [&] {
      const FileSizeLimit limit(1000);
      mrc::write_cloud(path, cloud);
    };
    if (mrc::can_write_cloud(path)) CHECK_THROWS_WITH(write_too_much(), Contains("cannot be written"));
  }
  CHECK(folder.entry_count() == 0);
}
