#include "kernel_operator.h"
#include "kernel_operator_list_tensor_intf.h"
#include "tiling.h"

using namespace AscendC;

__aicore__ inline __gm__ float* Floats(GM_ADDR address) {
  return reinterpret_cast<__gm__ float*>(address);
}

extern "C" __global__ __aicore__ void tally(GM_ADDR parts, GM_ADDR total, GM_ADDR gain,
                                            GM_ADDR picks, GM_ADDR bias, GM_ADDR new_total,
                                            GM_ADDR kept, GM_ADDR shapes, GM_ADDR workspace,
                                            GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(TallyTiling);
  GET_TILING_DATA(data, tiling);
  ListTensorDesc list(parts);
  __gm__ float* sum = Floats(GetUserWorkspace(workspace));
  uint64_t count = 0;
  for (int64_t i = 0; i < data.count; ++i) {
    *sum = 0;
    for (uint32_t part = 0; part < list.GetSize(); ++part) *sum += list.GetDataPtr<float>(part)[i];
    const float added = data.extra + (bias != nullptr ? Floats(bias)[i] : 0);
    Floats(new_total)[i] = Floats(total)[i] + *Floats(gain) * *sum + added;
    const float first = list.GetDataPtr<float>(0)[i];
    if (first > THRESHOLD) Floats(kept)[count++] = first;
  }
  reinterpret_cast<__gm__ uint64_t*>(shapes)[0] = 1;
  reinterpret_cast<__gm__ uint64_t*>(shapes)[1] = count;
}
