// y = alpha * x + offset, where offset is optional and has the shape of x.
#include "register/op_def_registry.h"

namespace ops {

class ScaledAdd : public OpDef {
 public:
  explicit ScaledAdd(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Input("offset").ParamType(OPTIONAL).Follow("x");
    Output("y").ParamType(REQUIRED).Follow("x");
    Attr("alpha").AttrType(OPTIONAL).Float(1.0F);
    AICore().AddConfig("ascend950");
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(ScaledAdd);

}  // namespace ops
