// The C++ interface as the first release's docs describe it.
#include <asctwin/asctwin.h>
#include <asctwin/checks/launch.h>

#include <cstdio>

int main() {
  using namespace asctwin;
  const float activations[] = {0, 8, 32, -16};
  int8_t codes[4];
  float scale;
  GeluQuant({activations, Dtype::kF32, {1, 4}}, /*scale=*/{}, /*offset=*/{},
            {codes, Dtype::kI8, {1, 4}}, View{&scale, Dtype::kF32, {1}}, {.form = GeluForm::kTanh});
  std::printf("%d %d %d %d %.3f\n", codes[0], codes[1], codes[2], codes[3], scale);

  const checks::Outcome outcome =
      checks::Run(checks::Build{.checked = true, .auto_sync = true}, {.blocks = 1},
                  [] { device::Fail(device::Fault::kTrap, "stop"); });
  const checks::Finding& finding = outcome.findings.at(0);
  const checks::Place& place = finding.place;
  std::printf("%d %s %s %d\n", outcome.errors, device::FaultName(finding.fault),
              finding.message.c_str(), place.line);
}
