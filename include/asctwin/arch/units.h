// The parts that every generation is made of: cores, their pipes and their memories.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace asctwin {

inline constexpr int64_t kVectorRegisterBytes = 256;
inline constexpr int64_t kUbBlockBytes = 32;

}  // namespace asctwin

namespace asctwin::arch {

enum class CoreKind : uint8_t { kVector, kCube };

// The cores that each block of a kernel starts.
struct CoreGroup {
  constexpr int32_t size() const { return cube_cores + vector_cores; }
  constexpr int32_t CountOf(CoreKind kind) const {
    return kind == CoreKind::kCube ? cube_cores : vector_cores;
  }
  constexpr bool is_mixed() const { return cube_cores > 0 && vector_cores > 0; }
  constexpr bool operator==(const CoreGroup&) const = default;

  int32_t cube_cores = 0;
  int32_t vector_cores = 1;
};

// A core's instruction streams, which run side by side on the card. SIMT threads are on kVector.
enum class Pipe : uint8_t { kScalar, kVector, kMte2, kMte3, kMte1, kMatrix, kFixpipe, kAll };
inline constexpr int kPipeCount = static_cast<int>(Pipe::kAll);

// GM is shared. Each of the others belongs to one core.
enum class Space : uint8_t { kUb, kL1, kL0a, kL0b, kL0c, kBias, kFixpipe, kGm };
inline constexpr int kLocalSpaceCount = static_cast<int>(Space::kGm);

constexpr CoreKind OwnerOf(Space space) {
  return space == Space::kUb ? CoreKind::kVector : CoreKind::kCube;
}

class PipeSet {
 public:
  constexpr PipeSet(std::initializer_list<Pipe> pipes = {}) {
    for (const Pipe pipe : pipes) Add(pipe);
  }

  constexpr void Add(Pipe pipe) { bits_ |= 1U << static_cast<int>(pipe); }
  constexpr void Remove(Pipe pipe) { bits_ &= ~(1U << static_cast<int>(pipe)); }
  constexpr bool Has(Pipe pipe) const { return (bits_ >> static_cast<int>(pipe) & 1) != 0; }

  // Calls visit(pipe) for each member, in Pipe's order.
  template <class Visit>
  constexpr void ForEach(Visit visit) const {
    for (unsigned rest = bits_; rest != 0; rest &= rest - 1) {
      visit(static_cast<Pipe>(__builtin_ctz(rest)));
    }
  }

 private:
  unsigned bits_ = 0;
};

constexpr const char* CoreKindName(CoreKind kind) {
  return kind == CoreKind::kVector ? "vector" : "cube";
}

constexpr const char* PipeName(Pipe pipe) {
  constexpr const char* kNames[] = {"S", "V", "MTE2", "MTE3", "MTE1", "M", "FIX", "ALL"};
  return kNames[static_cast<int>(pipe)];
}

constexpr const char* SpaceName(Space space) {
  constexpr const char* kNames[] = {"UB", "L1", "L0A", "L0B", "L0C", "bias table", "Fixpipe buffer",
                                    "GM"};
  return kNames[static_cast<int>(space)];
}

}  // namespace asctwin::arch
