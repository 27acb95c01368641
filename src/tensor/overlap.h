// Whether views share memory. Interleaved views, such as two columns of a matrix, do not.
#pragma once

#include "asctwin/tensor/view.h"

namespace asctwin {

// Exact, except that a layout too tangled to decide quickly counts as overlapping.
bool Overlap(const ConstView& a, const ConstView& b);

// Whether two of the view's own elements might share a byte.
bool MayOverlapItself(const ConstView& view);

// Whether each element of one occupies exactly the bytes of the same element of the other.
bool SameElements(const ConstView& a, const ConstView& b);

}  // namespace asctwin
