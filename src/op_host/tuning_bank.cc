// The matmul operators register with the toolkit's bank of tuned tilings as they load, through
// classes that their repository declares. There is no bank here, so nothing needs to be kept.
#include <functional>
#include <memory>

#include "asctwin/op_host/context.h"

namespace tuningtiling {

class TuningTilingDef;

struct TuningTilingClassFactory {
  static void RegisterTilingData(const ge::AscendString& /*type*/,
                                 std::shared_ptr<TuningTilingDef> (* /*make*/)());
};
void TuningTilingClassFactory::RegisterTilingData(const ge::AscendString& /*type*/,
                                                  std::shared_ptr<TuningTilingDef> (* /*make*/)()) {
}

using KeyMaker = std::function<bool(const gert::TilingContext*, std::shared_ptr<void>&, size_t&)>;
using KeyWriter = std::function<bool(const std::shared_ptr<void>&, size_t, ge::AscendString&)>;
using KeyReader = std::function<bool(std::shared_ptr<void>&, size_t&, const ge::AscendString&)>;

struct OpBankKeyFuncRegistryV2 {
  OpBankKeyFuncRegistryV2(const ge::AscendString& /*type*/, const KeyMaker& /*make*/);
  OpBankKeyFuncRegistryV2(const ge::AscendString& /*type*/, const KeyWriter& /*write*/,
                          const KeyReader& /*read*/);
};
OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const ge::AscendString& /*type*/,
                                                 const KeyMaker& /*make*/) {}
OpBankKeyFuncRegistryV2::OpBankKeyFuncRegistryV2(const ge::AscendString& /*type*/,
                                                 const KeyWriter& /*write*/,
                                                 const KeyReader& /*read*/) {}

}  // namespace tuningtiling
