// The reference's tables of what each register instruction makes of infinities, NaN, zeros and
// extremes, with and without saturation. Rows that the reference itself disputes are left out.
#include <functional>

#include "ascendc/lanes/special_values.h"
#include "asctwin/ascendc/vector_api.h"
#include "support/kernel_test.h"
#include "support/reference_data.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using Reg::MaskReg, Reg::RegTensor;
using test::ReferenceRow;

// Each operand fills its register. The result's first lane comes back.
struct Instruction {
  Dtype result;
  Dtype operands;
  std::function<uint64_t(const uint64_t* codes)> run;
};
using Instructions = std::map<std::string, Instruction>;

template <class T>
struct Operands {
  RegTensor<T> a, b, c;
  T scalar;
  MaskReg all;
};

// call(result, operands). The result starts as the third operand.
template <class To, class From = To, class Call>
void Define(Instructions& table, const std::string& api, Call call) {
  const std::string types =
      TypeName<To>() + (std::is_same_v<To, From> ? "" : ":" + TypeName<From>());
  table[api + " " + types] = {
      kDtypeOf<To>, kDtypeOf<From>, [call](const uint64_t* codes) {
        Operands<From> in = {{}, {}, {}, FromCode<From>(codes[1]), Reg::CreateMask<uint8_t>()};
        RegTensor<To> result;
        vec::Fill(in.a.reg[0].bytes, FromCode<From>(codes[0]));
        vec::Fill(in.b.reg[0].bytes, FromCode<From>(codes[1]));
        vec::Fill(in.c.reg[0].bytes, FromCode<From>(codes[2]));
        vec::Fill(result.reg[0].bytes, FromCode<To>(codes[2]));
        call(result, in);
        return CodeOf(vec::Read<To>(result.reg[0].bytes)) & CodeMask(kDtypeOf<To>);
      }};
}

template <CMPMODE kMode, class T>
void DefineComparisons(Instructions& table, const std::string& mode) {
  Define<T>(table, "Compare." + mode, [](auto& r, auto& in) {
    Reg::Compare<T, kMode>(in.all, in.a, in.b, in.all);
    vec::Fill(r.reg[0].bytes, T(in.all.bits.Test(0)));
  });
  Define<T>(table, "Compares." + mode, [](auto& r, auto& in) {
    Reg::Compares<T, kMode>(in.all, in.a, in.scalar, in.all);
    vec::Fill(r.reg[0].bytes, T(in.all.bits.Test(0)));
  });
}

#define UNARY(name) Define<T>(table, #name, [](auto& r, auto& in) { Reg::name(r, in.a, in.all); })
#define BINARY(name) \
  Define<T>(table, #name, [](auto& r, auto& in) { Reg::name(r, in.a, in.b, in.all); })
#define WITH_SCALAR(name) \
  Define<T>(table, #name, [](auto& r, auto& in) { Reg::name(r, in.a, in.scalar, in.all); })
#define REDUCTION(name, type)       \
  Define<T>(table, #name "." #type, \
            [](auto& r, auto& in) { Reg::name<ReduceType::type>(r, in.a, in.all); })

template <class T>
void DefineArange(Instructions& table) {
  Define<T>(table, "Arange",
            [](auto& r, auto& in) { Reg::Arange(r, vec::Read<T>(in.a.reg[0].bytes)); });
}

template <class T>
void DefineForNumbers(Instructions& table) {
  BINARY(Add);
  BINARY(Sub);
  BINARY(Mul);
  BINARY(Max);
  BINARY(Min);
  WITH_SCALAR(Adds);
  WITH_SCALAR(Muls);
  WITH_SCALAR(Maxs);
  WITH_SCALAR(Mins);
  UNARY(Relu);
  DefineArange<T>(table);
  DefineComparisons<CMPMODE::EQ, T>(table, "EQ");
}

template <class T>
void DefineForFloats(Instructions& table) {
  DefineForNumbers<T>(table);
  UNARY(Exp);
  UNARY(Ln);
  UNARY(Log);
  UNARY(Log2);
  UNARY(Log10);
  UNARY(Neg);
  UNARY(Abs);
  UNARY(Sqrt);
  UNARY(Truncate);
  BINARY(Prelu);
  BINARY(Div);
  BINARY(AbsSub);
  BINARY(MulAddDst);
  WITH_SCALAR(LeakyRelu);
  WITH_SCALAR(Axpy);
  REDUCTION(Reduce, SUM);
  REDUCTION(Reduce, MAX);
  REDUCTION(Reduce, MIN);
  REDUCTION(ReduceDataBlock, SUM);
  REDUCTION(ReduceDataBlock, MAX);
  REDUCTION(ReduceDataBlock, MIN);
  Define<T>(table, "PairReduceElem.SUM",
            [](auto& r, auto& in) { Reg::PairReduceElem(r, in.a, in.all); });
  Define<T>(table, "MulDstAdd", [](auto& r, auto& in) { Reg::MulDstAdd(r, in.a, in.b, in.all); });
  Define<float, T>(table, "ExpSub", [](auto& r, auto& in) { Reg::ExpSub(r, in.a, in.b, in.all); });
  DefineComparisons<CMPMODE::NE, T>(table, "NE");
  DefineComparisons<CMPMODE::LT, T>(table, "LT");
  DefineComparisons<CMPMODE::LE, T>(table, "LE");
  DefineComparisons<CMPMODE::GT, T>(table, "GT");
  DefineComparisons<CMPMODE::GE, T>(table, "GE");
}

template <class T>
void DefineForWords(Instructions& table) {
  const auto carry = [](auto& in) {
    return vec::KnownMask(vec::ByteMask::First(in.c.reg[0].bytes[0]));
  };
  Define<T>(table, "AddC",
            [=](auto& r, auto& in) { Reg::AddC(in.all, r, in.a, in.b, carry(in), in.all); });
  Define<T>(table, "SubC",
            [=](auto& r, auto& in) { Reg::SubC(in.all, r, in.a, in.b, carry(in), in.all); });
  Define<T>(table, "Mull.low", [](auto& r, auto& in) { Reg::Mull(r, in.c, in.a, in.b, in.all); });
  Define<T>(table, "Mull.high", [](auto& r, auto& in) { Reg::Mull(in.c, r, in.a, in.b, in.all); });
}

template <class From, class... To>
void DefineCasts(Instructions& table) {
  (Define<To, From>(
       table, "Cast",
       [](auto& r, auto& in) {
         // The control register decides on saturation here.
         constexpr RoundMode kMode =
             std::is_same_v<To, hifloat8_t> ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT;
         Reg::Cast<To, From,
                   Reg::CastTrait{Reg::RegLayout::ZERO, Reg::SatMode::SAT,
                                  Reg::MaskMergeMode::ZEROING, kMode}>(r, in.a, in.all);
       }),
   ...);
}

Instructions AllInstructions() {
  Instructions table;
  DefineForFloats<half>(table);
  DefineForFloats<float>(table);
  DefineForNumbers<int16_t>(table);
  DefineForNumbers<int32_t>(table);
  DefineForWords<int32_t>(table);
  DefineForWords<uint32_t>(table);
  DefineArange<int8_t>(table);
  Define<int64_t>(table, "AbsSub", [](auto& r, auto& in) { Reg::AbsSub(r, in.a, in.b, in.all); });
  Define<bfloat16_t>(table, "Truncate", [](auto& r, auto& in) { Reg::Truncate(r, in.a, in.all); });
  Define<half, float>(table, "MulsCast",
                      [](auto& r, auto& in) { Reg::MulsCast(r, in.a, in.scalar, in.all); });
  DefineCasts<float, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, int16_t, half, bfloat16_t, int32_t>(
      table);
  DefineCasts<half, int8_t, uint8_t, hifloat8_t, int16_t, bfloat16_t, int32_t, float>(table);
  DefineCasts<bfloat16_t, fp4x2_e2m1_t, fp4x2_e1m2_t, fp8_e8m0_t, half, int32_t, float>(table);
  DefineCasts<hifloat8_t, half, float>(table);
  DefineCasts<fp8_e4m3fn_t, float>(table);
  DefineCasts<fp8_e5m2_t, float>(table);
  DefineCasts<fp8_e8m0_t, bfloat16_t>(table);
  DefineCasts<fp4x2_e2m1_t, bfloat16_t>(table);
  DefineCasts<fp4x2_e1m2_t, bfloat16_t>(table);
  DefineCasts<int4x2_t, int16_t, half, bfloat16_t>(table);
  DefineCasts<int8_t, int16_t, half, int32_t>(table);
  DefineCasts<uint8_t, uint16_t, half, uint32_t>(table);
  DefineCasts<int16_t, int4x2_t, uint8_t, half, int32_t, uint32_t, float>(table);
  DefineCasts<uint16_t, uint8_t, uint32_t>(table);
  DefineCasts<int32_t, uint8_t, int16_t, float, int64_t>(table);
  DefineCasts<uint32_t, uint8_t, int16_t, uint16_t>(table);
  DefineCasts<int64_t, int32_t, float>(table);
  return table;
}

TEST(SpecialValues, AreTheDocumentedOnes) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  const Instructions table = AllInstructions();
  std::vector<ReferenceRow> rows = test::ReadReferenceTable("special_values.csv");
  std::erase_if(rows, [](ReferenceRow& row) {
    const bool has_no_such_input =
        row["dtype"].ends_with(":fp8_e4m3fn_t") && row["a"].ends_with("inf");
    return has_no_such_input || row["arch"] != "950" || !row["doubt"].empty() ||
           row["expected"] == "unspecified";
  });
  EXPECT_GT(rows.size(), 8000);
  EXPECT_TRUE(RunsClean(1, [&] {
    for (ReferenceRow& row : rows) {
      const bool saturates = row["mode"] == "saturating";
      SetCtrlSpr<48, 48>(!saturates);
      SetCtrlSpr<53, 53>(saturates);
      SetCtrlSpr<59, 59>(!saturates);
      const auto found = table.find(row["api"] + " " + row["dtype"]);
      ASSERT_NE(found, table.end()) << row["api"] << " " << row["dtype"];
      const Instruction& instruction = found->second;
      const uint64_t codes[] = {
          CodeFor(row["a"], instruction.operands),
          CodeFor(row[row["b"] == "any" ? "any_as" : "b"], instruction.operands),
          CodeFor(row["c"], instruction.operands)};
      const uint64_t result = instruction.run(codes);
      EXPECT_TRUE(Matches(result, row["expected"], instruction.result))
          << found->first << " " << row["mode"] << " of " << row["a"] << " " << row["b"] << " "
          << row["c"] << " gives " << ValueOf(result, instruction.result) << ", not "
          << row["expected"];
    }
  }));
}

}  // namespace
}  // namespace asctwin::testing
