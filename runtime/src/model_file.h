// The container of a .frk file: the safetensors layout, with a version and a checksum. What the
// tensors mean is model_json.cpp's business.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "freckle/model_spec.h"

namespace freckle {

struct TensorView {
  std::string type;  // "F32" or "I8".
  std::vector<std::int64_t> shape;
  std::span<const std::byte> bytes;
};

struct ModelFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, TensorView> tensors;
};

// The limit is for files from strangers. The trainer's checkpoints raise it.
std::vector<std::byte> write_model_file(const ModelFile& file,
                                        std::size_t max_bytes = kMaxModelBytes);

// The tensors point into `bytes`. Throws Error.
ModelFile parse_model_file(std::span<const std::byte> bytes,
                           std::size_t max_bytes = kMaxModelBytes);

std::vector<std::byte> read_model_bytes(const std::filesystem::path& file,
                                        std::size_t max_bytes = kMaxModelBytes);

// FNV-1a, as 16 hexadecimal digits.
std::string fingerprint(std::span<const std::byte> bytes);

// Writes the checksum of `bytes` into them.
void seal_model(std::span<std::byte> bytes);

}  // namespace freckle
