// A coroutine, which holds no thread while it waits. It may go on on another
// thread after each co_await, so it must hold no lock across one.

#ifndef KILN_SERVICES_ASYNC_TASK_H_
#define KILN_SERVICES_ASYNC_TASK_H_

#include <coroutine>
#include <exception>
#include <optional>
#include <utility>

#include "absl/status/statusor.h"

// core/status_macros.h, for a coroutine.
#define KILN_CO_RETURN_IF_ERROR(expression)                         \
  do {                                                              \
    if (absl::Status kiln_status = (expression); !kiln_status.ok()) \
      co_return kiln_status;                                        \
  } while (false)
#define KILN_CO_ASSIGN_OR_RETURN(target, expression) \
  KILN_CO_ASSIGN_(KILN_CO_JOIN_(kiln_result_, __LINE__), target, expression)
#define KILN_CO_JOIN_(a, b) KILN_CO_PASTE_(a, b)
#define KILN_CO_PASTE_(a, b) a##b
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define KILN_CO_ASSIGN_(result, target, expression) \
  auto result = (expression);                       \
  if (!result.ok()) co_return result.status();      \
  target = *std::move(result)
// NOLINTEND(bugprone-macro-parentheses)

namespace kiln {
namespace task_internal {

template <typename T>
struct Value {
  void return_value(T given) { value.emplace(std::move(given)); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the task has ended.
  T Take() { return *std::move(value); }
  std::optional<T> value;
};

template <>
struct Value<void> {
  void return_void() {}
  void Take() {}
};

}  // namespace task_internal

// Starts when it is awaited, which has to happen once. What it was given by
// reference has to last until it ends, as it does in `co_await Function(...)`.
template <typename T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : task_internal::Value<T> {
    struct BackToCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(
          std::coroutine_handle<promise_type> own) noexcept {
        return own.promise().caller;
      }
    };

    Task get_return_object() { return Task(*this); }
    std::suspend_always initial_suspend() { return {}; }
    BackToCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }

    std::coroutine_handle<> caller;
  };

  Task(Task&& other) noexcept : own_(std::exchange(other.own_, nullptr)) {}
  ~Task() {
    if (own_) own_.destroy();
  }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    own_.promise().caller = caller;
    return own_;
  }
  T await_resume() { return own_.promise().Take(); }

 private:
  explicit Task(promise_type& promise)
      : own_(std::coroutine_handle<promise_type>::from_promise(promise)) {}

  std::coroutine_handle<promise_type> own_;
};

// The result of a coroutine that starts at once, and that nobody awaits.
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

}  // namespace kiln

#endif  // KILN_SERVICES_ASYNC_TASK_H_
