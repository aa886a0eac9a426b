#pragma once

// Priors and checkpoints; docs/priors.md has the format.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "mrc/core/checksum.hpp"
#include "mrc/io/file.hpp"
#include "mrc/io/prior_json.hpp"
#include "mrc/io/safetensors.hpp"

namespace mrc {

inline constexpr int prior_format_version = 1;

namespace detail {

inline void point_to(const NamedTensors& tensors, TensorPointers& pointers) {
  for (const auto& [name, tensor] : tensors) pointers[name] = &tensor;
}

inline std::string prior_checksum(const Metadata& metadata, const TensorPointers& tensors) {
  Checksum checksum;
  for (const auto& [key, value] : metadata) {
    if (key != "checksum") checksum.add(key + value);
  }
  for (const auto& [name, tensor] : tensors) {
    checksum.add(join(name, tensor->rows, 'x', tensor->cols));
    checksum.add(tensor->values);
  }
  return std::to_string(checksum.value());
}

inline void write_prior(const std::filesystem::path& path, const Prior& prior, const NamedTensors& optimiser) {
  require(prior.weights != nullptr, "save_prior: the prior has no weights");
  Metadata metadata{{"format", "mrc-prior"},
                    {"format_version", std::to_string(prior_format_version)},
                    {"model", model_name(prior.recipe)},
                    {"settings", settings_json(prior).dump()},
                    {"training", training_json(prior).dump()},
                    {"data", nlohmann::json(prior.data).dump()},
                    {"steps", std::to_string(prior.steps)}};
  TensorPointers tensors;
  point_to(*prior.weights, tensors);
  point_to(optimiser, tensors);
  metadata["checksum"] = prior_checksum(metadata, tensors);
  write_atomically(path, [&](std::ostream& stream) { write_safetensors(stream, metadata, tensors); });
}

MRC_COLD inline Checkpoint read_prior(const ByteSource& source) try {
  SafetensorsReader reader(source);
  Metadata metadata = reader.metadata();
  const auto parsed = [&](const char* key) { return nlohmann::json::parse(metadata[key]); };
  if (metadata["format"] != "mrc-prior") throw Error("a safetensors file, but not an mrc prior");
  if (const auto found = read_json<Size>(parsed("format_version")); found > prior_format_version) {
    throw Error(join("made by a newer mrc: it has format ", found, ", and mrc ", version, " reads up to format ",
                     prior_format_version));
  }

  NamedTensors weights = reader.tensors();
  TensorPointers pointers;
  point_to(weights, pointers);
  if (prior_checksum(reader.metadata(), pointers) != metadata["checksum"])
    throw Error("damaged: its checksum does not match");

  const std::string model = metadata["model"];
  if (model != "compact" && model != "paper") throw Error("made by a newer mrc: the model '" + model + "' is unknown");
  Checkpoint checkpoint{{model == "paper" ? Recipe{PaperRecipe{}} : CompactRecipe{},
                         read_json<DataSummary>(parsed("data")), read_json<Size>(parsed("steps")), nullptr},
                        {}};
  require(checkpoint.prior.steps >= 0, "the steps are negative");
  std::visit(
      [&](auto& recipe) {
        parsed("settings").get_to(recipe.model);
        parsed("training").get_to(recipe.training);
        recipe.check();
      },
      checkpoint.prior.recipe);
  for (const auto& [name, tensor] : pointers) {
    if (!tensor->is_finite()) throw Error("damaged: the tensor " + name + " is not finite");
    if (name.starts_with("optimiser.")) checkpoint.optimiser.insert(weights.extract(name));
  }
  checkpoint.prior.weights = std::make_shared<const NamedTensors>(std::move(weights));
  return checkpoint;
} catch (const nlohmann::json::exception& error) {
  throw Error(std::string("damaged: its header cannot be read: ") + error.what());
} catch (const std::invalid_argument& error) {
  throw Error(std::string("damaged: ") + error.what());
}

inline Checkpoint read_prior(const std::filesystem::path& path) {
  std::ifstream stream = open_for_reading(path);
  try {
    return read_prior(stream);
  } catch (const Error& error) {
    throw FileError(path, error.what());
  }
}

}  // namespace detail

/// Both write the whole file or nothing, and throw FileError.
inline void save_prior(const std::filesystem::path& path, const Prior& prior) { detail::write_prior(path, prior, {}); }
inline void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  detail::write_prior(path, checkpoint.prior, checkpoint.optimiser);
}

/// A checkpoint opens as a prior too. Throws FileError for a damaged or newer file.
inline Prior load_prior(const std::filesystem::path& path) { return detail::read_prior(path).prior; }

/// From a file's bytes, which are not needed afterwards. Throws mrc::Error.
inline Prior load_prior(std::span<const std::byte> bytes) { return detail::read_prior(bytes).prior; }

inline Checkpoint load_checkpoint(const std::filesystem::path& path) {
  Checkpoint checkpoint = detail::read_prior(path);
  if (checkpoint.optimiser.empty()) throw FileError(path, "a prior, not a checkpoint: it has no optimiser state");
  return checkpoint;
}

}  // namespace mrc
