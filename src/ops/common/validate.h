// The argument checks that operators share. `op` and `name` only go into messages.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>

#include "asctwin/arch/platform.h"
#include "asctwin/numerics/names.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

[[noreturn]] void ThrowDtypeError(std::string_view op, std::string_view name, Dtype dtype,
                                  DtypeSet accepted);

inline void RequireDtype(std::string_view op, std::string_view name, Dtype dtype,
                         DtypeSet accepted) {
  if (!accepted.Has(dtype)) ThrowDtypeError(op, name, dtype, accepted);
}

struct NamedView {
  std::string_view name;
  const ConstView* view;  // Null for an absent input.
};

inline const ConstView* IfPresent(const std::optional<ConstView>& view) {
  return view ? &*view : nullptr;
}

// `out` has this shape, and each input is either apart from it or exactly it.
void RequireOutput(std::string_view op, std::string_view name, const View& out, const Dims& shape,
                   std::initializer_list<NamedView> inputs);

// A 4-bit type needs an even last axis, even in a view that gives each element a byte.
void RequireWholeBytes(std::string_view op, Dtype dtype, const Dims& shape);

// Returns it counted from 0.
int RequireAxis(std::string_view op, int64_t axis, const Dims& shape);

void RequirePlatform(std::string_view op, const Platform& platform);

}  // namespace asctwin
