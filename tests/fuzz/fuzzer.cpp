// libFuzzer's entry. GUARD_FUZZ_TARGET names the target; scripts/fuzz runs them all.

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto run = [] {
    const char* name = std::getenv("GUARD_FUZZ_TARGET");
    const auto all = guard::fuzz::targets();
    const auto target = std::ranges::find(all, name != nullptr ? name : "", &guard::fuzz::Target::name);
    if (target == all.end()) throw std::invalid_argument("GUARD_FUZZ_TARGET names no target");
    return target->run;
  }();
  run({reinterpret_cast<const char*>(data), size});
  return 0;
}
