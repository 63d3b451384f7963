#include "src/manifest/manifest.h"

#include <gtest/gtest.h>
#include <sodium.h>

#include "src/base/files.h"
#include "src/manifest/result_keys.h"
#include "src/manifest/sql_names.h"

namespace guard::manifest {
namespace {

constexpr const char* kept_path = GUARD_TESTDATA "/manifest/version-1.manifest";
constexpr size_t digest_bytes = 32;

std::string kept_bytes() { return read_file(kept_path).value(); }

std::string resealed(std::string bytes) {
  auto* data = reinterpret_cast<unsigned char*>(bytes.data());
  const size_t size = bytes.size() - digest_bytes;
  crypto_generichash(data + size, digest_bytes, data, size, nullptr, 0);
  return bytes;
}

TEST(Loader, FindsToolsByTheirWholeName) {
  const Verified manifest = Verified::open(kept_path).value();
  for (const Tool* tool : *manifest->tools()) EXPECT_EQ(manifest.find_tool(view(tool->name())), tool);
  for (const char* name : {"", "a", "list_order", "list_orders ", "z"}) EXPECT_EQ(manifest.find_tool(name), nullptr);
  EXPECT_EQ(manifest.find_tool(std::string_view("list_orders\0x", 13)), nullptr);
}

TEST(Loader, HoldsToAnExpectedDigest) {
  std::string digest = Verified::open(kept_path)->digest();
  std::ranges::transform(digest, digest.begin(), toupper);
  EXPECT_TRUE(Verified::open(kept_path, digest));
  EXPECT_FALSE(Verified::open(kept_path, digest.substr(0, 63)));

  std::string tampered = kept_bytes();
  tampered.replace(tampered.find("TENANT_ID"), 9, "TENANT_IX");
  EXPECT_TRUE(Verified::from_bytes(resealed(tampered)));
  EXPECT_TRUE(Verified::from_bytes(resealed(tampered), digest).error().starts_with("not the expected manifest"));
  EXPECT_TRUE(Verified::from_bytes(tampered, digest).error().starts_with("damaged"));
}

TEST(Loader, NamesTheFileAndTheCause) {
  EXPECT_EQ(Verified::open("/no/such").error(), "cannot read /no/such: No such file or directory");
  EXPECT_EQ(Verified::open("/dev/null").error(), "/dev/null is empty, so not a manifest");
  EXPECT_TRUE(
      Verified::from_bytes("// Mail GM01 about this\nwrap ward mcp x {}").error().starts_with("not a manifest"));
}

TEST(Loader, RefusesEveryPrefixAndEveryChangedByte) {
  const std::string bytes = kept_bytes();
  for (size_t at = 1; at < bytes.size(); ++at) {
    ASSERT_TRUE(Verified::from_bytes(bytes.substr(0, at)).error().starts_with("truncated")) << at;
    std::string changed = bytes;
    changed[at] ^= 1;
    ASSERT_FALSE(Verified::from_bytes(changed)) << at;
  }
}

// Anyone can make a right digest, so the checks behind it must stand alone.
TEST(Loader, StaysInsideAForgedFile) {
  const std::string bytes = kept_bytes();
  size_t refused = 0;
  for (size_t at = 0; at < bytes.size() - digest_bytes; ++at) {
    for (const char value : {'\x00', '\x7f', '\xff'}) {
      std::string forged = bytes;
      forged[at] = value;
      const auto manifest = Verified::from_bytes(resealed(forged));
      refused += manifest ? 0 : 1;
      if (!manifest) continue;
      for (const Tool* tool : *(*manifest)->tools()) ASSERT_LT(view(tool->statement()).size(), bytes.size());
    }
  }
  EXPECT_GT(refused, bytes.size() / 2);
}

TEST(ResultKeys, NumberRepeatsAndStepOverOtherNames) {
  using Keys = std::vector<std::string>;
  const auto keys = [](const std::vector<std::string_view>& names) { return result_keys(names); };
  EXPECT_EQ(keys({"a", "b", "a", "a", "A"}), (Keys{"a", "b", "a_2", "a_3", "A"}));
  EXPECT_EQ(keys({"a", "a", "a_2", "a_2"}), (Keys{"a", "a_3", "a_2", "a_2_2"}));
}

TEST(SqlNames, DoubleTheDialectsQuote) {
  EXPECT_EQ(quoted_name(Dialect::Postgres, "a\"`", "b"), "\"a\"\"`\".\"b\"");
  EXPECT_EQ(quoted_name(Dialect::Mariadb, "", "a\"`"), "`a\"```");
}

}  // namespace
}  // namespace guard::manifest
