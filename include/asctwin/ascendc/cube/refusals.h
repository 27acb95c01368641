// The cube unit's entry points, each a compile error that says why.
#pragma once

namespace AscendC {

#define ASCTWIN_CUBE_FUNCTION(name)                                                             \
  template <class... Explicit, class... Arguments>                                              \
  void name(const Arguments&...) {                                                              \
    static_assert(sizeof...(Arguments) < 0, #name " needs the cube unit, which asctwin lacks"); \
  }
ASCTWIN_CUBE_FUNCTION(Mmad)
ASCTWIN_CUBE_FUNCTION(LoadData)
ASCTWIN_CUBE_FUNCTION(LoadDataWithTranspose)
ASCTWIN_CUBE_FUNCTION(Fixpipe)
#undef ASCTWIN_CUBE_FUNCTION

}  // namespace AscendC
