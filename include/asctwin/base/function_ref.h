// A non-owning reference to a callable, for parameters that must not allocate.
#pragma once

#include <type_traits>
#include <utility>

namespace asctwin {

template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Callable>
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* target, Args... args) -> Result {
          return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
        }) {}

  // Inlined, or a program's copy could stand in for the library's and look like a kernel's frame.
  [[gnu::always_inline]] Result operator()(Args... args) const {
    return call_(callable_, std::forward<Args>(args)...);
  }

 private:
  const void* callable_;
  Result (*call_)(const void*, Args...);
};

}  // namespace asctwin
