// non-finite: the first instruction that makes a NaN or an infinity of finite inputs.
//
// An instruction is announced before it runs, so its operands are read then, and its result at its
// core's next event. An element counts if it was finite or unwritten before, and all that fed it
// was finite. Kernels make infinities on purpose too, so a launch has this observer only on
// request.
#pragma once

#include <optional>
#include <vector>

#include "asctwin/device/observer.h"

namespace asctwin::checks {

class FiniteResults final : public device::Observer {
 public:
  bool WantsInstructions() const override { return true; }
  void OnInstruction(device::Core& core, const device::Instruction& instruction) override;
  void OnRegisterComputed(device::Core& core) override { Judge(core); }
  void OnCoreEnd(device::Core& core) override { JudgeTensor(core); }

 private:
  // An operand's elements. Nothing stands for one that is uninitialized.
  using Values = std::vector<std::optional<double>>;

  struct Pending {
    device::Instruction instruction;
    Values old_result;
    std::vector<Values> sources;
  };

  static Values ValuesOf(const device::Core& core, const device::InstructionOperand& operand);
  void JudgeTensor(device::Core& core);
  void Judge(device::Core& core);

  // By Core::number.
  std::vector<std::optional<Pending>> pending_;
  bool has_reported_ = false;
};

}  // namespace asctwin::checks
