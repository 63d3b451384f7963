#include "src/manifest/manifest.h"

#include <fmt/core.h>
#include <sodium.h>

#include <array>
#include <charconv>
#include <stdexcept>

#include "src/base/files.h"
#include "src/base/input_limits.h"
#include "src/base/text.h"
#include "src/manifest/contents.h"

namespace guard::manifest {
namespace {

// Every version of the format starts with the buffer's size, the root's offset, "GM" and two digits.
constexpr size_t size_bytes = sizeof(flatbuffers::uoffset_t);
constexpr size_t identifier_at = 2 * size_bytes;
constexpr size_t header_bytes = identifier_at + 4;

const uint8_t* unsigned_bytes(std::string_view bytes) { return reinterpret_cast<const uint8_t*>(bytes.data()); }

std::string hash(std::string_view bytes) {
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
  std::string digest(digest_bytes, '\0');
  crypto_generichash_blake2b(reinterpret_cast<uint8_t*>(digest.data()), digest.size(), unsigned_bytes(bytes),
                             bytes.size(), nullptr, 0);
  return digest;
}

// The reason why `bytes` are not a whole file of this version, or nothing.
std::string envelope_fault(std::string_view bytes) {
  if (bytes.empty()) return "empty, so not a manifest";
  if (bytes.size() < header_bytes) return "truncated, or not a manifest: it ends within the header";
  if (!looks_like_manifest(bytes)) return "not a manifest: `guardc compile` makes one from a guardfile";

  const size_t buffer_bytes = size_bytes + flatbuffers::GetPrefixedSize(unsigned_bytes(bytes));
  const size_t file_bytes = buffer_bytes + digest_bytes;
  if (bytes.size() != file_bytes) {
    return fmt::format("{}: it has {} bytes, and its header promises {}",
                       bytes.size() < file_bytes ? "truncated or damaged" : "damaged", bytes.size(), file_bytes);
  }
  if (hash(bytes.substr(0, buffer_bytes)) != bytes.substr(buffer_bytes)) {
    return "damaged: its content does not match its digest";
  }

  int version = 0;
  std::from_chars(&bytes[identifier_at + 2], &bytes[header_bytes], version);
  if (version > format_version) {
    return fmt::format("newer than this program: its format version is {}, and the latest known here is {}", version,
                       format_version);
  }
  return {};
}

bool offsets_hold(std::string_view bytes) {
  const size_t size = bytes.size() - digest_bytes;
  if (size >= FLATBUFFERS_MAX_BUFFER_SIZE) return false;
  // A table takes at least four bytes, so only a buffer that shares tables to multiply the work has more.
  flatbuffers::Verifier verifier(unsigned_bytes(bytes), size, 16, static_cast<flatbuffers::uoffset_t>(size / 4));
  return VerifySizePrefixedManifestBuffer(verifier);
}

}  // namespace

bool looks_like_manifest(std::string_view bytes) {
  // The root's offset is small, and no text holds the NUL that is its high byte.
  return bytes.size() >= header_bytes && bytes[identifier_at - 1] == '\0' && bytes.substr(identifier_at, 2) == "GM";
}

std::string seal(std::string buffer) {
  buffer += hash(buffer);
  return buffer;
}

Verified::Verified(std::shared_ptr<const std::string> bytes)
    : bytes_(std::move(bytes)), root_(GetSizePrefixedManifest(bytes_->data())) {}

tl::expected<Verified, std::string> Verified::open(const std::string& path, std::string_view expected_digest) {
  auto bytes = read_file(path, limits::manifest_bytes);
  if (!bytes) return tl::make_unexpected(fmt::format("cannot read {}: {}", path, bytes.error()));
  return from_bytes(std::move(*bytes), expected_digest).map_error([&](const std::string& fault) {
    return fmt::format("{} is {}", path, fault);
  });
}

tl::expected<Verified, std::string> Verified::from_bytes(std::string bytes, std::string_view expected_digest) {
  if (std::string fault = envelope_fault(bytes); !fault.empty()) return tl::make_unexpected(std::move(fault));
  if (!expected_digest.empty() && !equal_ignoring_ascii_case(expected_digest, digest_of(bytes))) {
    return tl::make_unexpected(fmt::format("not the expected manifest: its digest is {}", digest_of(bytes)));
  }
  if (!offsets_hold(bytes)) return tl::make_unexpected("malformed: it does not follow the manifest's schema");

  Verified verified(std::make_shared<const std::string>(std::move(bytes)));
  if (const std::string_view part = invalid_part(*verified); !part.empty()) {
    return tl::make_unexpected(fmt::format("malformed: it has an invalid {}", part));
  }
  return verified;
}

std::string Verified::digest_of(std::string_view bytes) {
  std::array<char, 2 * digest_bytes + 1> digits{};
  return sodium_bin2hex(digits.data(), digits.size(), unsigned_bytes(bytes.substr(bytes.size() - digest_bytes)),
                        digest_bytes);
}

const Tool* Verified::find_tool(std::string_view name) const {
  const auto& tools = *root_->tools();
  const auto found =
      std::partition_point(tools.begin(), tools.end(), [&](const Tool* tool) { return view(tool->name()) < name; });
  return found != tools.end() && view(found->name()) == name ? *found : nullptr;
}

}  // namespace guard::manifest
