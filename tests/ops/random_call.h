// Random, valid calls of each operator, which can be run again in any layout and on any engine.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "asctwin/asctwin.h"
#include "support/tensors.h"

namespace asctwin::test {

struct Operand {
  Dtype dtype;
  Dims shape;
  Codes codes = {};
};

struct Call {
  std::string description;
  std::vector<std::optional<Operand>> inputs;  // x comes first.
  std::vector<Operand> outputs;
  std::function<void(const std::vector<std::optional<ConstView>>& inputs,
                     const std::vector<View>& outputs, const Execution& execution)>
      invoke;

  // The codes of all outputs in turn. With `scramble`, each tensor gets a random layout.
  Codes Run(const Execution& execution = {}, Random* scramble = nullptr) const;
};

// Each takes the shape of x; a packed result makes the last axis even.
Call RandomCast(Random& random, const Dims& shape);
Call RandomQuantize(Random& random, const Dims& shape);
Call RandomAscendQuant(Random& random, const Dims& shape);
Call RandomDequantize(Random& random, const Dims& shape);
Call RandomGeluQuant(Random& random, const Dims& shape);
Call RandomDynamicQuant(Random& random, const Dims& shape);
Call RandomGroupQuant(Random& random, const Dims& shape);
Call RandomGroupDequantize(Random& random, const Dims& shape);
Call RandomMxQuant(Random& random, const Dims& shape);
Call RandomMxDequantize(Random& random, const Dims& shape);
Call RandomFloor(Random& random, const Dims& shape);
Call RandomClip(Random& random, const Dims& shape);

struct CallMaker {
  const char* name;
  Call (*make)(Random& random, const Dims& shape);
};

// Rank 1 to 8, with at most `most` elements.
Dims RandomShape(Random& random, int64_t most);

// Empty if they are equal.
std::string FirstDifference(const Codes& got, const Codes& want);

}  // namespace asctwin::test
