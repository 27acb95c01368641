// Turns the arguments of a size helper into the chip's figures, which its kernels are held to.
#pragma once

#include <cstdint>
#include <optional>

#include "asctwin/arch/high_level.h"
#include "asctwin/ascendc/high_level/shared_structs.h"
#include "asctwin/op_host/platform.h"
#include "asctwin/op_host/types.h"

// Each function takes a helper's arguments, in the vendor's order and without its results. It
// gives nothing where the vendor's helper leaves those unassigned.
namespace asctwin::op_host::figures {

using arch::Routine;
using Chip = platform_ascendc::PlatformAscendC;
using Size = std::optional<arch::ScratchSize>;

// For a function whose figure is not known. Its kernel's scratch is not checked.
inline constexpr arch::ScratchSize kUnknownSize = {kVectorRegisterBytes, kVectorRegisterBytes};

// All axes but the last are rows.
Size OfMatrix(Routine routine, const ge::Shape& shape, uint32_t type_bytes,
              bool reuses_source = false);
Size OfMatrix(Routine routine, const Chip& chip, const ge::Shape& shape, uint32_t type_bytes,
              bool reuses_source);
Size OfMatrix(Routine routine, const AscendC::SinConfig& config, const ge::Shape& shape,
              uint32_t type_bytes, bool reuses_source);
Size OfMatrix(Routine routine, const AscendC::CosConfig& config, const ge::Shape& shape,
              uint32_t type_bytes, bool reuses_source);

Size OfNothing(Routine routine);
Size OfPower(Routine routine, const ge::Shape& bases, const ge::Shape& exponents, bool is_integer,
             uint32_t type_bytes, bool reuses_source);
Size OfReduction(Routine routine, const ge::Shape& shape, ge::DataType type,
                 AscendC::ReducePattern pattern, bool is_padded, bool reuses_source);
Size OfSum(Routine routine, uint32_t count, uint32_t type_bytes, bool reuses_source);
Size OfRecords(Routine routine, const Chip& chip, uint32_t count, uint32_t type_bytes);
Size OfCumSum(Routine routine, const ge::Shape& shape, uint32_t type_bytes, bool along_rows,
              bool reuses_source);
Size OfBroadcast(Routine routine, const Chip& chip, const ge::Shape& source,
                 const ge::Shape& result, uint32_t type_bytes, bool reuses_source);

// The shape is {B, S, the padded H, H}, or else {A, R}.
Size OfLayerNorm(Routine routine, const ge::Shape& shape, uint32_t type_bytes, bool reuses_source);
Size OfLayerNorm(Routine routine, const ge::Shape& shape, uint32_t type_bytes, bool reuses_source,
                 bool gives_rstd, bool only_output);
Size OfNormalize(Routine routine, const ge::Shape& shape, uint32_t weight_bytes,
                 uint32_t type_bytes, bool reuses_source, bool gives_rstd, bool only_output);
Size OfWelfordUpdate(Routine routine, const ge::Shape& shape, uint32_t type_bytes,
                     uint32_t moment_bytes, bool reuses_source, bool in_place);

// These go by the configuration's algorithm, whichever routine is named.
Size OfSort(Routine routine, const ge::Shape& shape, ge::DataType type, ge::DataType index_type,
            bool reuses_source, const AscendC::SortConfig& config);
Size OfTopK(Routine routine, int32_t columns, int32_t rows, int32_t k, bool reuses_source,
            bool has_indices, AscendC::TopKMode mode, bool largest, ge::DataType type,
            const AscendC::TopKConfig& config);
Size OfTopK(Routine routine, const Chip& chip, int32_t columns, int32_t rows, bool reuses_source,
            bool has_indices, AscendC::TopKMode mode, bool largest, uint32_t type_bytes);

// The fastest scratch, as so many times the source's bytes and a fixed number more.
struct Factors {
  int64_t per_byte;
  int64_t extra_bytes;
};
inline constexpr Factors kUnknownFactors = {1, 0};

std::optional<Factors> FactorsOf(Routine routine, uint32_t type_bytes);
std::optional<Factors> FactorsOf(Routine routine, const Chip& chip, uint32_t type_bytes);
std::optional<Factors> FactorsOf(Routine routine, const AscendC::SinConfig& config,
                                 uint32_t type_bytes);
std::optional<Factors> FactorsOf(Routine routine, const AscendC::CosConfig& config,
                                 uint32_t type_bytes);
std::optional<Factors> FactorsOf(Routine routine, bool base_is_tensor, bool exponent_is_tensor,
                                 bool is_integer, uint32_t type_bytes);

}  // namespace asctwin::op_host::figures
