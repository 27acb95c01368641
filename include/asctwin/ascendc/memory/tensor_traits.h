// Tensors whose type also holds a position and a layout.
#pragma once

#include <type_traits>

#include "asctwin/ascendc/language/layouts.h"
#include "asctwin/ascendc/memory/tensors.h"

namespace AscendC {

template <class T, TPosition kPosition = TPosition::GM, class Order = Layout<Shape<>, Stride<>>>
class TensorTrait {
 public:
  using LiteType = T;
  using LiteLayoutType = Order;
  static constexpr TPosition tPos = kPosition;

  constexpr TensorTrait(const Order& layout = {}) : layout_(layout) {}

  constexpr Order& GetLayout() { return layout_; }
  constexpr const Order& GetLayout() const { return layout_; }
  constexpr void SetLayout(const Order& layout) { layout_ = layout; }

 private:
  Order layout_;
};

template <class T, TPosition kPosition, class Order>
constexpr TensorTrait<T, kPosition, Order> MakeTensorTrait(const Order& layout) {
  return layout;
}

template <class T>
struct is_tensorTrait : std::false_type {};
template <class T, TPosition kPosition, class Order>
struct is_tensorTrait<TensorTrait<T, kPosition, Order>> : std::true_type {};

}  // namespace AscendC

namespace asctwin {

template <class T, AscendC::TPosition kPosition, class Order>
struct Primitive<AscendC::TensorTrait<T, kPosition, Order>> : Primitive<T> {};

// A tensor of the plain type, which is what the API's functions take.
template <class Plain, class Trait>
class WithTrait : public Plain {
 public:
  using Plain::Plain;
  WithTrait() = default;
  WithTrait(const Plain& plain) : Plain(plain) {}

  const Trait& GetTensorTrait() const { return trait_; }
  void SetTensorTrait(const Trait& trait) { trait_ = trait; }

 private:
  Trait trait_;
};

}  // namespace asctwin

namespace AscendC::inline ASCTWIN_ABI {

template <class T, TPosition kPosition, class Order>
class LocalTensor<TensorTrait<T, kPosition, Order>>
    : public asctwin::WithTrait<LocalTensor<T>, TensorTrait<T, kPosition, Order>> {
 public:
  using asctwin::WithTrait<LocalTensor<T>, TensorTrait<T, kPosition, Order>>::WithTrait;
};

template <class T, TPosition kPosition, class Order>
class GlobalTensor<TensorTrait<T, kPosition, Order>>
    : public asctwin::WithTrait<GlobalTensor<T>, TensorTrait<T, kPosition, Order>> {
 public:
  using asctwin::WithTrait<GlobalTensor<T>, TensorTrait<T, kPosition, Order>>::WithTrait;
};

}  // namespace AscendC::inline ASCTWIN_ABI
