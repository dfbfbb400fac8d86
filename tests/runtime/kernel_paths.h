// Runs a test on every kernel path that this CPU has.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "freckle/kernel_path.h"

namespace freckle::testing {

using OnEveryPath = ::testing::TestWithParam<KernelPath>;

inline std::string path_name(const ::testing::TestParamInfo<KernelPath>& info) {
  std::string name(name_of(info.param));
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

}  // namespace freckle::testing

#define FRECKLE_ON_EVERY_PATH(Suite)                                                               \
  using Suite = ::freckle::testing::OnEveryPath; /* NOLINT(bugprone-macro-parentheses) */          \
  INSTANTIATE_TEST_SUITE_P(Paths, Suite, ::testing::ValuesIn(::freckle::supported_kernel_paths()), \
                           ::freckle::testing::path_name)
