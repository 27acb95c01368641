// The entries of the Ascend C kernels. Types are the vendor's DT_ codes.
#pragma once

#include <cstdint>

namespace asctwin::kernels {

struct QuantizeTypes {
  uint32_t x;
  uint32_t scale;
  uint32_t offset;
  uint32_t y;
};

void FloorKernel(uint8_t* x, uint8_t* y, uint8_t* tiling);
void ClipKernel(uint8_t* x, uint8_t* lo, uint8_t* hi, uint8_t* y, uint8_t* tiling, uint32_t type,
                bool lo_wins);
void QuantizeKernel(uint8_t* x, uint8_t* scale, uint8_t* offset, uint8_t* y, uint8_t* tiling,
                    QuantizeTypes types, bool divides);
void GeluQuantKernel(uint8_t* x, uint8_t* scale, uint8_t* offset, uint8_t* y, uint8_t* out_scale,
                     uint8_t* workspace, uint8_t* tiling);
void BlockQuantKernel(uint8_t* x, uint8_t* y, uint8_t* scales, uint8_t* tiling);
void MxDequantizeKernel(uint8_t* y, uint8_t* scales, uint8_t* out, uint8_t* tiling);

}  // namespace asctwin::kernels
