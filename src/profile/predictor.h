// The observer that predicts a launch's time on the card. docs/architecture.md describes the model.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "asctwin/device/launch.h"
#include "asctwin/device/observer.h"
#include "profile/prediction.h"

namespace asctwin::profile {

// For one launch.
class Predictor : public device::Observer {
 public:
  // The options must outlive it.
  static std::unique_ptr<Predictor> Make(const device::LaunchOptions& options, int part_index);

  // Moves the card's clock on. Nothing, if the launch ended early.
  virtual std::optional<Prediction> Finish(std::vector<const void*> launch_stack) = 0;
};

}  // namespace asctwin::profile
