// A shape with its strides, which maps coordinates to positions. Modes may nest.
#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>
#include <utility>

namespace AscendC {

template <class... Modes>
using Shape = std::tuple<Modes...>;
template <class... Modes>
using Stride = std::tuple<Modes...>;
template <class... Modes>
using Coord = std::tuple<Modes...>;

template <class... Modes>
constexpr Shape<Modes...> MakeShape(const Modes&... modes) {
  return {modes...};
}
template <class... Modes>
constexpr Stride<Modes...> MakeStride(const Modes&... modes) {
  return {modes...};
}
template <class... Modes>
constexpr Coord<Modes...> MakeCoord(const Modes&... modes) {
  return {modes...};
}

}  // namespace AscendC

namespace asctwin {

template <class Mode>
concept NestedMode = requires {
  std::tuple_size<Mode>::value;
};

// Takes the mode's digits off `index`, first mode first. The last one of all gets what is left.
template <bool kLast, class Extent, class Pitch>
constexpr int64_t TakePosition(int64_t& index, const Extent& extent, const Pitch& pitch) {
  if constexpr (NestedMode<Extent>) {
    constexpr size_t kRank = std::tuple_size_v<Extent>;
    int64_t position = 0;
    [&]<size_t... k>(std::index_sequence<k...>) {
      ((position += TakePosition<(kLast && k + 1 == kRank)>(index, get<k>(extent), get<k>(pitch))),
       ...);
    }
    (std::make_index_sequence<kRank>());
    return position;
  } else if constexpr (kLast) {
    return index * static_cast<int64_t>(pitch);
  } else {
    const auto size = static_cast<int64_t>(extent);
    return std::exchange(index, index / size) % size * static_cast<int64_t>(pitch);
  }
}

}  // namespace asctwin

namespace AscendC {

template <class Coordinate, class Extent, class Pitch>
constexpr int64_t Crd2Idx(const Coordinate& coordinate, const Extent& shape, const Pitch& stride) {
  if constexpr (asctwin::NestedMode<Coordinate>) {
    static_assert(std::tuple_size_v<Coordinate> == std::tuple_size_v<Extent>,
                  "Crd2Idx needs a coordinate for each mode of the shape");
    return [&]<size_t... k>(std::index_sequence<k...>) {
      return (Crd2Idx(get<k>(coordinate), get<k>(shape), get<k>(stride)) + ... + 0);
    }
    (std::make_index_sequence<std::tuple_size_v<Coordinate>>());
  } else {
    int64_t index = coordinate;
    return asctwin::TakePosition<true>(index, shape, stride);
  }
}

template <class Extents, class Pitches>
class Layout {
 public:
  constexpr Layout(const Extents& shape = {}, const Pitches& stride = {})
      : shape_(shape), stride_(stride) {}

  constexpr const Layout& layout() const { return *this; }
  constexpr const Extents& GetShape() const { return shape_; }
  constexpr const Pitches& GetStride() const { return stride_; }
  template <class Coordinate>
  constexpr int64_t operator()(const Coordinate& coordinate) const {
    return Crd2Idx(coordinate, shape_, stride_);
  }

 private:
  Extents shape_;
  Pitches stride_;
};

template <class Extents, class Pitches>
constexpr Layout<Extents, Pitches> MakeLayout(const Extents& shape, const Pitches& stride) {
  return {shape, stride};
}

template <class Coordinate, class Extents, class Pitches>
constexpr int64_t Crd2Idx(const Coordinate& coordinate, const Layout<Extents, Pitches>& layout) {
  return layout(coordinate);
}

template <class T>
struct is_layout : std::false_type {};
template <class Extents, class Pitches>
struct is_layout<Layout<Extents, Pitches>> : std::true_type {};

}  // namespace AscendC
