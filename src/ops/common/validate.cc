#include "ops/common/validate.h"

#include "asctwin/base/error.h"
#include "tensor/overlap.h"

namespace asctwin {

void ThrowDtypeError(std::string_view op, std::string_view name, Dtype dtype, DtypeSet accepted) {
  throw InvalidDtype(
      Concat(op, ": ", name, " is ", Name(dtype), "; expected ", accepted.Describe()));
}

void RequireOutput(std::string_view op, std::string_view name, const View& out, const Dims& shape,
                   std::initializer_list<NamedView> inputs) {
  if (out.shape != shape) {
    throw InvalidArgument(Concat(op, ": ", name, " has shape ", out.shape, "; expected ", shape));
  }
  const ConstView written = out;
  if (MayOverlapItself(written)) {
    throw InvalidArgument(Concat(op, ": the elements of ", name, " overlap one another"));
  }
  for (const auto& [input_name, input] : inputs) {
    if (input != nullptr && Overlap(*input, written) && !SameElements(*input, written)) {
      throw InvalidArgument(Concat(op, ": ", name, " partly overlaps ", input_name,
                                   "; it must be apart from it, or exactly the same elements"));
    }
  }
}

void RequireWholeBytes(std::string_view op, Dtype dtype, const Dims& shape) {
  if (Bits(dtype) == 4 && (shape.rank() == 0 || shape.back() % 2 != 0)) {
    throw InvalidArgument(Concat(op, ": ", Name(dtype), " packs two elements into a byte, so ",
                                 "the last axis must be even; the shape is ", shape));
  }
}

int RequireAxis(std::string_view op, int64_t axis, const Dims& shape) {
  const int rank = shape.rank();
  if (rank == 0) throw InvalidArgument(Concat(op, ": the input has no axes"));
  if (axis < -rank || axis >= rank) {
    throw InvalidArgument(Concat(op, ": axis ", axis, " is out of range for shape ", shape,
                                 "; expected ", -rank, " to ", rank - 1));
  }
  return static_cast<int>(axis < 0 ? axis + rank : axis);
}

void RequirePlatform(std::string_view op, const Platform& platform) {
  constexpr int64_t kMaxCores = 1024;
  constexpr int64_t kMinUbBytes = 16 << 10;
  constexpr int64_t kMaxLocalBytes = 4 << 20;
  if (platform.cores < 1 || platform.cores > kMaxCores) {
    throw InvalidArgument(
        Concat(op, ": the platform has ", platform.cores, " cores; expected 1 to ", kMaxCores));
  }
  if (platform.ub_bytes < kMinUbBytes || platform.ub_bytes > kMaxLocalBytes ||
      platform.ub_bytes % kUbBlockBytes != 0) {
    throw InvalidArgument(Concat(op, ": the platform has ", platform.ub_bytes,
                                 " bytes of UB; expected a multiple of ", kUbBlockBytes, " from ",
                                 kMinUbBytes, " to ", kMaxLocalBytes));
  }
}

}  // namespace asctwin
