#pragma once

// Priors and checkpoints; docs/priors.md has the format.

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "mrc/core/checksum.hpp"
#include "mrc/io/stream/file.hpp"
#include "mrc/prior/prior_json.hpp"
#include "mrc/prior/safetensors.hpp"

namespace mrc {

inline constexpr int prior_format_version = 1;

namespace detail {

/// Of NamedTensors or TensorReferences.
std::string prior_checksum(const Metadata& metadata, const auto& tensors) {
  Checksum checksum;
  for (const auto& [key, value] : metadata) {
    if (key != "checksum") checksum.add(key + value);
  }
  for (const auto& [name, tensor] : tensors) {
    checksum.add(join(name, tensor.rows, 'x', tensor.cols));
    checksum.add(tensor.values);
  }
  return std::to_string(checksum.value());
}

void write_prior(const std::filesystem::path& path, const std::same_as<Prior> auto& prior,
                 const NamedTensors& optimiser, Size last_step = 0) {
  require(prior.weights != nullptr, "save_prior: the prior has no weights");
  Metadata metadata{{"format", "mrc-prior"},
                    {"format_version", std::to_string(prior_format_version)},
                    {"model", model_name(prior.recipe)},
                    {"settings", settings_json(prior).dump()},
                    {"training", training_json(prior).dump()},
                    {"data", nlohmann::json(prior.data).dump()},
                    {"steps", std::to_string(prior.steps)}};
  if (prior.sparse) {
    metadata["sparse"] = nlohmann::json(*prior.sparse).dump();
    metadata["sparse_steps"] = std::to_string(prior.sparse_steps);
  }
  TensorReferences tensors(optimiser.begin(), optimiser.end());
  tensors.insert(prior.weights->begin(), prior.weights->end());
  if (last_step > 0) metadata["last_step"] = std::to_string(last_step);
  metadata["checksum"] = prior_checksum(metadata, tensors);
  write_atomically(path, [&](std::ostream& stream) { write_safetensors(stream, metadata, tensors); });
}

inline Checkpoint read_prior(const ByteSource& source) try {
  const SafetensorsReader reader(source);
  if (reader.text("format") != "mrc-prior") throw Error("a safetensors file, but not an mrc prior");
  Size format = 0;
  read_json(reader.json("format_version"), format);
  if (format > prior_format_version) {
    throw Error(join("made by a newer mrc: it has format ", format, ", and mrc ", version, " reads up to format ",
                     prior_format_version));
  }

  NamedTensors tensors = reader.tensors();
  if (prior_checksum(reader.metadata(), tensors) != reader.text("checksum"))
    throw Error("damaged: its checksum does not match");

  Checkpoint checkpoint;
  const auto read_recipe = [&](auto recipe) {
    read_json(reader.json("settings"), recipe.model);
    read_json(reader.json("training"), recipe.training);
    recipe.check();
    checkpoint.prior.recipe = std::move(recipe);
  };
  if (const std::string model = reader.text("model"); model == "compact") {
    read_recipe(CompactRecipe{});
  } else if (model == "paper") {
    read_recipe(PaperRecipe{});
  } else {
    throw Error(join("made by a newer mrc: the model '", model, "' is unknown"));
  }
  read_json(reader.json("data"), checkpoint.prior.data);
  read_json(reader.json("steps"), checkpoint.prior.steps);
  if (reader.metadata().contains("sparse")) {
    require(checkpoint.prior.is_compact(), "only the compact model can guide a sparse one");
    read_json(reader.json("sparse"), checkpoint.prior.sparse.emplace());
    checkpoint.prior.sparse->check();
    read_json(reader.json("sparse_steps"), checkpoint.prior.sparse_steps);
  }
  require(checkpoint.prior.steps >= 0 && checkpoint.prior.sparse_steps >= 0, "the steps are negative");

  const auto weights = std::make_shared<NamedTensors>();
  for (auto& [name, tensor] : tensors) {
    if (!tensor.is_finite()) throw Error(join("damaged: the tensor ", name, " is not finite"));
    (name.starts_with("optimiser.") ? checkpoint.optimiser : *weights)[name] = std::move(tensor);
  }
  checkpoint.prior.weights = weights;
  if (reader.metadata().contains("last_step")) read_json(reader.json("last_step"), checkpoint.last_step);
  return checkpoint;
} catch (const nlohmann::json::exception& error) {
  throw Error(join("damaged: its header cannot be read: ", error.what()));
} catch (const std::invalid_argument& error) {
  throw Error(join("damaged: ", error.what()));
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

/// Both write the whole file or nothing, and throw FileError. As templates, they cost only their callers compile time.
template <class = void>
void save_prior(const std::filesystem::path& path, const Prior& prior) {
  detail::write_prior(path, prior, {});
}
template <class = void>
void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint) {
  detail::write_prior(path, checkpoint.prior, checkpoint.optimiser, checkpoint.last_step);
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
