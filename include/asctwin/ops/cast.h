#pragma once

#include <optional>

#include "asctwin/numerics/rounding.h"
#include "asctwin/tensor/view.h"

namespace asctwin {

struct CastOptions {
  // The default is kRint; for HiFloat8 it is kRound, and for e8m0 kTrunc.
  std::optional<Rounding> rounding = {};
  // The default is the device at launch: integers saturate and floats do not.
  std::optional<bool> saturate = {};
};

// Converts to the dtype of `out`, rounding once, as Convert() defines. The same dtype copies.
void Cast(const ConstView& x, const View& out, const CastOptions& options = {});

}  // namespace asctwin
