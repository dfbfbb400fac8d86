#include "model_file.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string_view>

#include "bounded_json.h"
#include "fnv1a.h"
#include "freckle/error.h"

namespace freckle {
namespace {

using Json = nlohmann::json;

static_assert(std::endian::native == std::endian::little, "tensors are stored little-endian");

// Keys are sorted, so every file opens the same way, and its checksum has a fixed place.
constexpr std::string_view kOpening = R"({"__metadata__":{"checksum":")";
constexpr std::size_t kLengthBytes = 8;
constexpr std::size_t kChecksumAt = kLengthBytes + kOpening.size();
constexpr std::size_t kChecksumDigits = 16;
constexpr std::size_t kMaxHeaderBytes = 1 << 20;

std::string_view as_text(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string checksum_of(std::span<const std::byte> bytes) {
  return fingerprint(bytes.subspan(kChecksumAt + kChecksumDigits));
}

void check_size(std::uintmax_t size, std::size_t max_bytes) {
  if (size <= max_bytes) return;
  throw Error("the model is oversized: the limit is " + std::to_string(max_bytes >> 20) + " MiB");
}

[[noreturn]] void throw_truncated() {
  throw Error("the model is truncated; copy or download it again");
}

[[noreturn]] void throw_corrupt(const std::string& cause) {
  throw Error("the model is corrupt (" + cause + "); copy or download it again");
}

std::string_view header_text(std::span<const std::byte> bytes) {
  const std::string_view text = as_text(bytes).substr(std::min(bytes.size(), kLengthBytes));
  if (!kOpening.starts_with(text.substr(0, kOpening.size()))) {
    throw Error("this is not a freckle model, or its first bytes are corrupt");
  }
  if (bytes.size() < kChecksumAt + kChecksumDigits) throw_truncated();
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), kLengthBytes);
  if (length > kMaxHeaderBytes) throw_corrupt("its header is over the limit of 1 MiB");
  if (length > text.size()) throw_truncated();
  return text.substr(0, length);
}

void check_version(const Json& metadata) {
  const auto& text = metadata.at("version").get_ref<const std::string&>();
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  if (version > kModelFormatVersion) {
    throw Error("the model is too new: it has format version " + std::to_string(version) +
                ", and this freckle reads up to " + std::to_string(kModelFormatVersion) +
                "; upgrade freckle");
  }
  if (version < 1) throw_corrupt("it has no format version");
}

TensorView parse_tensor(const Json& entry, std::span<const std::byte> data) {
  const auto [begin, end] = entry.at("data_offsets").get<std::array<int, 2>>();
  if (begin < 0 || begin > end) throw_corrupt("a tensor's offsets are impossible");
  if (end > std::ssize(data)) throw_truncated();
  return {entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<std::int64_t>>(),
          data.subspan(begin, end - begin)};
}

}  // namespace

std::string fingerprint(std::span<const std::byte> bytes) {
  std::string digits(kChecksumDigits, '0');
  char* end = std::to_chars(digits.data(), digits.data() + digits.size(), fnv1a(bytes), 16).ptr;
  std::rotate(digits.data(), end, digits.data() + digits.size());
  return digits;
}

std::vector<std::byte> read_model_bytes(const std::filesystem::path& file, std::size_t max_bytes) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(file, error);
  if (error) throw Error(error.message());
  check_size(size, max_bytes);
  std::vector<std::byte> bytes(size);
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
    throw Error(std::generic_category().message(errno));
  }
  return bytes;
}

void seal_model(std::span<std::byte> bytes) {
  if (bytes.size() < kChecksumAt + kChecksumDigits) return;
  std::memcpy(&bytes[kChecksumAt], checksum_of(bytes).data(), kChecksumDigits);
}

std::vector<std::byte> write_model_file(const ModelFile& file, std::size_t max_bytes) {
  Json header = {{"__metadata__", file.metadata}};
  header["__metadata__"]["checksum"] = std::string(kChecksumDigits, '0');
  header["__metadata__"]["version"] = std::to_string(kModelFormatVersion);
  std::vector<std::byte> data;
  // Floats first, so that every tensor is aligned without gaps.
  for (const std::string_view type : {"F32", "I8"}) {
    for (const auto& [name, tensor] : file.tensors) {
      if (tensor.type != type) continue;
      header[name] = {{"dtype", tensor.type},
                      {"shape", tensor.shape},
                      {"data_offsets", {data.size(), data.size() + tensor.bytes.size()}}};
      data.insert(data.end(), tensor.bytes.begin(), tensor.bytes.end());
    }
  }
  std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.append(-text.size() % kLengthBytes, ' ');
  const std::uint64_t length = text.size();
  check_size(length, kMaxHeaderBytes);
  check_size(kLengthBytes + length + data.size(), max_bytes);

  std::vector<std::byte> bytes(kLengthBytes + text.size());
  std::memcpy(bytes.data(), &length, kLengthBytes);
  std::memcpy(&bytes[kLengthBytes], text.data(), text.size());
  bytes.insert(bytes.end(), data.begin(), data.end());
  seal_model(bytes);
  return bytes;
}

ModelFile parse_model_file(std::span<const std::byte> bytes, std::size_t max_bytes) try {
  check_size(bytes.size(), max_bytes);
  const std::string_view text = header_text(bytes);
  const Json header = parse_bounded_json(text);
  check_version(header.at("__metadata__"));
  ModelFile file;
  std::size_t tensor_bytes = 0;
  const std::span<const std::byte> data = bytes.subspan(kLengthBytes + text.size());
  for (const auto& [name, entry] : header.items()) {
    if (name == "__metadata__") {
      entry.get_to(file.metadata);
    } else {
      tensor_bytes += (file.tensors[name] = parse_tensor(entry, data)).bytes.size();
      if (tensor_bytes > data.size()) throw_corrupt("its tensors overlap");
    }
  }
  if (file.metadata["checksum"] != checksum_of(bytes)) throw_corrupt("its checksum does not match");
  return file;
} catch (const Json::exception&) {
  throw_corrupt("its header cannot be read");
}

}  // namespace freckle
