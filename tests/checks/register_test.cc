#include "checks/verdict.h"
#include "kernel_operator.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Reg::MemType;
using Register = Reg::RegTensor<float>;

float* Pointer(const LocalTensor<float>& tensor) {
  return reinterpret_cast<float*>(tensor.GetPhyAddr());
}

// Inlined, since outside a vector scope a call ends the vector function.
ASCTWIN_INLINE Reg::MaskReg First(uint32_t count) { return Reg::UpdateMask<float>(count); }

class RegisterTest : public ::testing::Test {
 protected:
  // `count` floats of data at the start of a buffer of `room`.
  LocalTensor<float> Loaded(uint32_t address, uint32_t room, uint32_t count) const {
    DataCopy(Local<float>(address, room), Global(input), count);
    SetAndWait<HardEvent::MTE2_V>();
    return Local<float>(address, room);
  }

  const GmArray<float> input{256}, output{256};
};

TEST_F(RegisterTest, AStoreWithNoTailMaskOverrunsButALoadMay) {
  ExpectCaught(Fault::kOutOfBounds, "writes bytes [0, 256) of the 160-byte", {}, [&](bool broken) {
    const auto in = Loaded(0, 40, 40), out = Local<float>(160, 40);
    Register value;
    Reg::LoadAlign(value, Pointer(in));
    Reg::StoreAlign(Pointer(out), value, First(broken ? 64 : 40));  // error
  });
}

TEST_F(RegisterTest, OneRegisterTooManyLandsInTheNextBuffer) {
  ExpectCaught(Fault::kOutOfBounds, "[256, 512) of the 256-byte queue", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, 2, 256);
    const auto tile = queue.AllocTensor<float>();
    float* const out = Pointer(tile);
    Register value;
    Reg::Duplicate(value, 1.0F);
    for (int turn = 0; turn < (broken ? 2 : 1); ++turn) {
      Reg::StoreAlign(out + turn * 64, value, First(64));  // error
    }
    queue.FreeTensor(tile);
  });
}

TEST_F(RegisterTest, AMisalignedLoad) {
  ExpectCaught(Fault::kMisaligned, "UB offset 4", {}, [&](bool broken) {
    float* const in = Pointer(Loaded(0, 128, 128));
    Register value;
    Reg::LoadAlign(value, in + (broken ? 1 : 8));  // error
  });
}

TEST_F(RegisterTest, ALoadThroughAPointerToAFreedTensor) {
  ExpectCaught(Fault::kUseAfterFree, "after FreeTensor", {}, [&](bool broken) {
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, 256);
    const auto tile = queue.AllocTensor<float>();
    float* const in = Pointer(tile);
    Register value;
    if (broken) queue.FreeTensor(tile);
    Reg::LoadAlign(value, in);  // error
    if (!broken) queue.FreeTensor(tile);
  });
}

TEST_F(RegisterTest, LanesPastTheTailMatterOnlyOnceTheyAreReduced) {
  ExpectCaught(Fault::kUninitialized, "copies bytes [0, 4)", {}, [&](bool broken) {
    const auto in = Loaded(0, 64, 40), out = Local<float>(256, 8);
    Register value, sum;
    Reg::MaskReg all = First(64), data = First(40);
    Reg::LoadAlign(value, Pointer(in));
    Reg::Mul(value, value, value, all);
    Reg::ReduceSum(sum, value, broken ? all : data);
    Reg::StoreAlign(Pointer(out), sum, First(1));
    SetAndWait<HardEvent::V_MTE3>();
    const DataCopyExtParams one{1, 4, 0, 0, 0};
    DataCopyPad(Global(output), out, one);  // error
  });
}

TEST_F(RegisterTest, AnUninitializedGatherIndex) {
  ExpectCaught(Fault::kUninitialized, "as an address", {}, [&](bool broken) {
    const auto in = Loaded(0, 128, 64);
    std::fill_n(in.data() + 64, 64, 0.0F);
    std::fill_n(device::LocalShadow(in.data() + 64), 256, device::kPoison);
    Reg::RegTensor<uint32_t> indices;
    Register value;
    Reg::MaskReg all = First(64);
    Reg::LoadAlign(indices, reinterpret_cast<uint32_t*>(Pointer(in)) + (broken ? 64 : 0));
    Reg::Gather(value, Pointer(in), indices, all);  // error
  });
}

TEST_F(RegisterTest, ALoadRacesWithTheCopyIn) {
  ExpectCaught(Fault::kPipeRace, "needs MTE2_V", {}, [&](bool broken) {
    const auto tile = Local<float>(0, 256);
    float* const in = Pointer(tile);
    DataCopy(tile, Global(input), 256);  // other
    if (!broken) SetAndWait<HardEvent::MTE2_V>();
    Register value;
    for (int turn = 0; turn < 4; ++turn) Reg::LoadAlign(value, in + turn * 64);  // error
  });
}

TEST_F(RegisterTest, ALoadMayRunOverIntoTheHalfThatIsBeingFilled) {
  ExpectCaught(Fault::kPipeRace, "needs V_MTE2", {}, [&](bool broken) {
    const auto halves = Loaded(0, 80, 40);
    Register value;
    Reg::LoadAlign(value, Pointer(halves));                // other
    DataCopy(halves[broken ? 0 : 40], Global(input), 40);  // error
  });
}

TEST_F(RegisterTest, TensorComputeNeedsNoBarrierButNeedsFlags) {
  ExpectCaught(Fault::kPipeRace, "needs V_MTE3", {.auto_sync = false}, [&](bool broken) {
    const auto tile = Loaded(0, 64, 64);
    Adds(tile, tile, 1.0F, 64);
    Mul(tile, tile, tile, 64);  // other
    if (!broken) SetAndWait<HardEvent::V_MTE3>();
    DataCopy(Global(output), tile, 64);  // error
  });
}

enum class Order { kNone, kWrongBarrier, kBarrier, kSameRegister, kNextFunction };

void StoreThenLoad(float* data, Order order) {
  Register stored, other;
  __VEC_SCOPE__ {
    Reg::Duplicate(stored, 1.0F);
    Reg::StoreAlign(data, stored, First(64));  // other
    if (order == Order::kBarrier) Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
    if (order == Order::kWrongBarrier) Reg::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>();
    Register& loaded = order == Order::kSameRegister ? stored : other;
    if (order != Order::kNextFunction) Reg::LoadAlign(loaded, data);  // error
  }
  __VEC_SCOPE__ { Reg::LoadAlign(other, data); }
}

TEST_F(RegisterTest, ALoadAfterAStoreNeedsABarrierOrTheSameRegister) {
  for (const Order right : {Order::kBarrier, Order::kSameRegister, Order::kNextFunction}) {
    for (const Order wrong : {Order::kNone, Order::kWrongBarrier}) {
      ExpectCaught(Fault::kMissingMembar, "LocalMemBar<VEC_STORE, VEC_LOAD>", {}, [&](bool broken) {
        StoreThenLoad(Pointer(Local<float>(0, 64)), broken ? wrong : right);
      });
    }
  }
}

TEST_F(RegisterTest, AStoreWaitsForTheLoadThatFeedsIt) {
  ExpectCaught(Fault::kMissingMembar, "LocalMemBar<VEC_LOAD, VEC_STORE>", {}, [&](bool broken) {
    float* const data = Pointer(Loaded(0, 64, 64));
    Register loaded, result;
    Reg::MaskReg all = First(64);
    Reg::LoadAlign(loaded, data);  // other
    broken ? Reg::Duplicate(result, 2.0F) : Reg::Muls(result, loaded, 2.0F, all);
    Reg::StoreAlign(data, result, all);  // error
  });
}

TEST_F(RegisterTest, TwoStoresToTheSameBytes) {
  ExpectCaught(Fault::kMissingMembar, "LocalMemBar<VEC_STORE, VEC_STORE>", {}, [&](bool broken) {
    float* const data = Pointer(Local<float>(0, 128));
    Register zeros, ones;
    Reg::Duplicate(zeros, 0.0F);
    Reg::Duplicate(ones, 1.0F);
    Reg::StoreAlign(data, zeros, First(broken ? 9 : 8));  // other
    Reg::StoreAlign(data + 8, ones, First(8));            // error
  });
}

__simd_vf__ void AddOne(float* to, float* from) {
  Register value, sum;
  Reg::MaskReg all = First(64);
  Reg::LoadAlign(value, from);
  Reg::Adds(sum, value, 1.0F, all);
  Reg::StoreAlign(to, sum, all);
}

TEST_F(RegisterTest, VectorFunctionsThatAreCalledDirectlyAreOrdered) {
  SKIP_WITHOUT_HOOKS();
  EXPECT_TRUE(RunsClean(1, [&] {
    float* const data = Pointer(Loaded(0, 128, 64));
    AddOne(data + 64, data);
    AddOne(data, data + 64);
  }));
}

}  // namespace
}  // namespace asctwin::testing
