#ifndef KILN_CORE_STATUS_MACROS_H_
#define KILN_CORE_STATUS_MACROS_H_

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define KILN_RETURN_IF_ERROR(expression)                            \
  do {                                                              \
    if (absl::Status kiln_status = (expression); !kiln_status.ok()) \
      return kiln_status;                                           \
  } while (false)

#define KILN_CONCAT_INNER(a, b) a##b
#define KILN_CONCAT(a, b) KILN_CONCAT_INNER(a, b)

// KILN_ASSIGN_OR_RETURN(int size, StatusOrSize());
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define KILN_ASSIGN_OR_RETURN(target, expression)          \
  auto KILN_CONCAT(kiln_result_, __LINE__) = (expression); \
  if (!KILN_CONCAT(kiln_result_, __LINE__).ok())           \
    return KILN_CONCAT(kiln_result_, __LINE__).status();   \
  target = *std::move(KILN_CONCAT(kiln_result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

#endif  // KILN_CORE_STATUS_MACROS_H_
