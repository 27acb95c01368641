// A random product in GM, with its tiling and its exact result.
#pragma once

#include "ascendc/cube/cube_test.h"
#include "lib/matmul_intf.h"
#include "tiling/tiling_api.h"

namespace asctwin::testing {

using AscendC::tiling::TCubeTiling;

template <class T, CubeFormat kFormat = CubeFormat::ND, bool kMayTranspose = false,
          LayoutMode kLayout = LayoutMode::NONE>
using InGm = AscendC::MatmulType<TPosition::GM, kFormat, T, kMayTranspose, kLayout>;
template <class T, CubeFormat kFormat = CubeFormat::ND>
using InUb = AscendC::MatmulType<TPosition::VECIN, kFormat, T>;

inline constexpr device::CoreGroup kOneClient = {1, 1};

inline uint8_t* SystemWorkspace() {
  static const GmArray<uint8_t> workspace(arch::kAscend910b.system_workspace_bytes);
  return workspace.data();
}

// One build serves both kinds of core, so the cube core is told to return at run time.
#define REGISTER_MATMULS(...)                               \
  AscendC::TPipe pipe;                                      \
  REGIST_MATMUL_OBJ(&pipe, SystemWorkspace(), __VA_ARGS__); \
  if (OnCube()) return

inline TCubeTiling TilingOf(int m, int n, int k, int base_m = 16, int base_n = 32,
                            int base_k = 32) {
  TCubeTiling tiling{1, m, n, k, k, m, n, k, base_m, base_n, base_k, 2, 2, 1, 1};
  tiling.stepKa = tiling.stepKb = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
  return tiling;
}

// The arrays have room for either layout of a matrix. A and B start as rows.
template <class In = half, class Out = float>
struct Product {
  Product(std::mt19937& random, int rows, int columns, int depth)
      : m(rows),
        n(columns),
        k(depth),
        a(Matrix::Random(random, m, k)),
        b(Matrix::Random(random, k, n)),
        a_gm(Up(m, 32) * Up(k, 32)),
        b_gm(Up(k, 32) * Up(n, 32)),
        c_gm(Up(m, 32) * Up(n, 32)),
        tiling(TilingOf(m, n, k)) {
    a.Put(a_gm, Nd(k));
    b.Put(b_gm, Nd(n));
  }

  template <class Object>
  void SetOperands(Object& matmul) const {
    matmul.SetTensorA(Global(a_gm));
    matmul.SetTensorB(Global(b_gm));
  }

  int m;
  int n;
  int k;
  Matrix a;
  Matrix b;
  GmArray<In> a_gm;
  GmArray<In> b_gm;
  GmArray<Out> c_gm;
  TCubeTiling tiling;
};

}  // namespace asctwin::testing
