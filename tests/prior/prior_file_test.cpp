#include "mrc/prior/prior_file.hpp"

#include <catch2/catch.hpp>

#include "support/temporary_folder.hpp"

namespace mrc::test {
namespace {

Checkpoint tiny_checkpoint() {
  const NamedTensors weights{{"a", {2, 3, {1, 2, 3, 4, 5, 6}}}, {"b", {1, 1, {-0.5}}}};
  return {{PaperRecipe{{.widths = {4, 4}, .degrees = {4, 8}},
                       {.batch = 3, .seed = ~std::uint64_t{0}, .placement = {.rotation = Rotation::all}}},
           {7, 99, {{5e6 + 0.1, 2, 3}, 0.25}},
           12,
           std::make_shared<const NamedTensors>(weights)},
          {{"optimiser.a.second_moment", {1, 2, {7, 8}}}}};
}

}  // namespace

TEST_CASE("a checkpoint comes back whole, and opens as a prior") {
  const TemporaryFolder folder;
  const Checkpoint saved = tiny_checkpoint();
  save_checkpoint(folder / "c.safetensors", saved);
  REQUIRE(load_checkpoint(folder / "c.safetensors").optimiser == saved.optimiser);
  const Prior prior = load_prior(folder / "c.safetensors");
  REQUIRE(*prior.weights == *saved.prior.weights);
  REQUIRE(prior.recipe == saved.prior.recipe);
  REQUIRE(prior.data.frame.centre == saved.prior.data.frame.centre);
  REQUIRE(prior.steps == 12);

  save_prior(folder / "p.safetensors", prior);
  REQUIRE_THROWS_WITH(load_checkpoint(folder / "p.safetensors"), Catch::Contains("not a checkpoint"));
}

TEST_CASE("a prior loads from memory, which need not be aligned") {
  const TemporaryFolder folder;
  const Prior saved = tiny_checkpoint().prior;
  save_prior(folder / "p.safetensors", saved);
  const std::string padded = " " + folder.read("p.safetensors");
  const auto bytes = std::as_bytes(std::span(padded)).subspan(1);
  REQUIRE(*load_prior(bytes).weights == *saved.weights);
  REQUIRE(load_prior(bytes).recipe == saved.recipe);
  for (std::size_t size = 0; size < bytes.size(); ++size) REQUIRE_THROWS_AS(load_prior(bytes.first(size)), Error);
}

TEST_CASE("the application's locale does not change a prior file") {
  struct Grouped : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  const TemporaryFolder folder;
  Prior prior = tiny_checkpoint().prior;
  prior.weights = std::make_shared<const NamedTensors>(NamedTensors{{"a", {1024, 1, std::vector<float>(1024)}}});
  save_prior(folder / "classic.safetensors", prior);
  const std::locale before = std::locale::global(std::locale(std::locale(), new Grouped));
  CHECK_NOTHROW(save_prior(folder / "grouped.safetensors", load_prior(folder / "classic.safetensors")));
  std::locale::global(before);
  REQUIRE(folder.read("grouped.safetensors") == folder.read("classic.safetensors"));
}

TEST_CASE("a compact prior keeps its settings") {
  const TemporaryFolder folder;
  Prior prior = tiny_checkpoint().prior;
  prior.recipe = CompactRecipe{{.width = 30, .discriminators = 2}, {.degradation = {.noise = 0.01}, .bend = 0.25}};
  save_prior(folder / "p.safetensors", prior);
  REQUIRE(load_prior(folder / "p.safetensors").recipe == prior.recipe);
}

TEST_CASE("a damaged, foreign or newer prior is refused with its name and the cause") {
  const TemporaryFolder folder;
  save_prior(folder / "good.safetensors", tiny_checkpoint().prior);
  const std::string good = folder.read("good.safetensors");
  const auto refused = [&](const std::string& bytes, const std::string& cause) {
    REQUIRE_THROWS_WITH(load_prior(folder.write("bad.safetensors", bytes)),
                        Catch::Contains("bad.safetensors: ") && Catch::Contains(cause));
  };
  const auto changed = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  refused("", "empty");
  refused("ply\nformat ascii 1.0\n", "not a safetensors file");
  refused(good.substr(0, 40), "truncated");
  refused(good.substr(0, good.size() - 1), "truncated");
  refused(good.substr(0, good.size() - 1) + "x", "checksum");
  refused(changed(R"("steps":"12")", R"("steps":"13")"), "checksum");
  refused(changed("[2,3]", "[2,9]"), "damaged");
  refused(changed("mrc-prior", "something"), "not an mrc prior");
  refused(changed(R"("format_version":"1")", R"("format_version":"2")"), "newer mrc");
}

TEST_CASE("settings that fit no field are refused") {
  const auto refused = [](const char* field, const nlohmann::json& value, const char* cause) {
    nlohmann::json training = PaperTraining{};
    training[nlohmann::json::json_pointer(field)] = value;
    REQUIRE_THROWS_WITH(training.get<PaperTraining>(), Catch::Contains(cause));
  };
  refused("/batch", 1e19, "out of range");
  refused("/seed", -1.5, "out of range");
  refused("/placement/rotation", "sideways", "rotation");
  refused("/rate", "fast", "must be number");
  refused("/rate", nullptr, "must be number");
  refused("/placement/centre", 1, "actual type is number");
  REQUIRE_THROWS_WITH(nlohmann::json::parse(R"({"centre": [1, 2]})").get<Frame>(), "expected 3 values, got 2");
}

TEST_CASE("no damaged byte changes a prior unnoticed") {
  const TemporaryFolder folder;
  save_prior(folder / "good.safetensors", tiny_checkpoint().prior);
  const std::string good = folder.read("good.safetensors");
  for (std::size_t i = 0; i < good.size(); ++i) {
    std::string bytes = good;
    bytes[i] ^= 1;
    INFO("byte " << i);
    REQUIRE_THROWS_AS(load_prior(folder.write("bad.safetensors", bytes)), FileError);
  }
}

}  // namespace mrc::test
