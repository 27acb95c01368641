#pragma once

namespace asctwin::device {

// Nobody sees what such a launch writes, so every existing allocation now counts as initialized.
void NoteUnobservedLaunch();

}  // namespace asctwin::device
