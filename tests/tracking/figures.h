// Prints a measured figure as a row of docs/tracking.md's table, and holds it to its limit.
#pragma once

#include <gtest/gtest.h>

#include <cstdio>

namespace freckle {

inline void expect_at_most(const char* what, double measured, double limit, const char* unit = "") {
  std::printf("| %s | %.3g%s | at most %.3g%s |\n", what, measured, unit, limit, unit);
  EXPECT_LE(measured, limit) << what;
}

inline void expect_at_least(const char* what, double measured, double limit,
                            const char* unit = "") {
  std::printf("| %s | %.3g%s | at least %.3g%s |\n", what, measured, unit, limit, unit);
  EXPECT_GE(measured, limit) << what;
}

}  // namespace freckle
