// Replays testdata/fuzz/kept, which holds findings and other hard inputs, each named TARGET-what-it-is.

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>

#include "src/base/files.h"
#include "src/base/parallel.h"
#include "tests/fuzz/targets.h"

namespace guard::fuzz {
namespace {

TEST(Fuzz, EveryKeptInputIsSurvived) {
  for (const auto& file : std::filesystem::directory_iterator(GUARD_TESTDATA "/fuzz/kept")) {
    const std::string name = file.path().filename();
    const auto target = std::ranges::find(targets(), name.substr(0, name.find('-')), &Target::name);
    ASSERT_NE(target, targets().end()) << name;
    EXPECT_NO_THROW(run_on_deep_stack([&] { target->run(read_file(file.path()).value()); })) << name;
  }
}

TEST(Fuzz, EveryTargetTakesAManifestAndNothing) {
  for (const Target& target : targets()) {
    EXPECT_NO_THROW(run_on_deep_stack([&] { target.run(compiled_tools()); })) << target.name;
    EXPECT_NO_THROW(run_on_deep_stack([&] { target.run(""); })) << target.name;
  }
}

}  // namespace
}  // namespace guard::fuzz
