// The reference's tables of what each of the 910B's instructions makes of infinities, NaN, zeros
// and extremes, with and without saturation.
#include <functional>
#include <regex>

#include "ascendc/lanes/special_values.h"
#include "asctwin/base/error.h"
#include "support/kernel_tensors.h"
#include "support/reference_data.h"
#include "support/vector_test.h"

namespace asctwin::testing {
namespace {

using namespace AscendC;
using test::ReferenceRow;

constexpr int kLanes = 256;

struct Instruction {
  Dtype result;
  Dtype operands;
  // Gives the result's first element.
  std::function<uint64_t(const Codes& a, const Codes& b, const Codes& c)> run;
};
using Instructions = std::multimap<std::string, Instruction>;

template <class T>
LocalTensor<T> Holding(Codes codes) {
  if (kElementBits<T> == 4) std::ranges::fill(codes, codes[0] * 0x11);
  return TensorOf<T>(codes);
}

// call(result, a, b). The result starts as the third operand.
template <class To, class From = To, class Call>
void Define(Instructions& table, const std::string& api, Call call, bool names_types = true) {
  const std::string types =
      TypeName<To>() + (std::is_same_v<To, From> && api != "Cast" ? "" : ":" + TypeName<From>());
  table.insert(
      {api + " " + (names_types ? types : "unspecified"),
       {kDtypeOf<To>, kDtypeOf<From>, [call](const Codes& a, const Codes& b, const Codes& c) {
          next_ub_address = 0;
          const LocalTensor<To> result = Holding<To>(c);
          call(result, Holding<From>(a), Holding<From>(b));
          return CodesOf(result, 1)[0] & CodeMask(kDtypeOf<To>);
        }}});
}

#define CALL(...) [](const auto& y, const auto& a, [[maybe_unused]] const auto& b) { __VA_ARGS__; }
#define UNARY(name) Define<T>(table, #name, CALL(name(y, a, kLanes)))
#define BINARY(name) Define<T>(table, #name, CALL(name(y, a, b, kLanes)))
#define WITH_SCALAR(name) Define<T>(table, #name, CALL(name(y, a, b.GetValue(0), kLanes)))
#define FOR_ANY_FLOAT(name, ...) \
  Define<T>(table, #name, CALL(name(__VA_ARGS__, kLanes)), /*names_types=*/false)
#define REDUCTION(name, type) \
  Define<T>(table, #name "." #type, CALL(name<ReduceType::type>(y, a, 256 / sizeof(T), 1, 1, 1, 8)))

template <class T>
void DefineComparison(Instructions& table, const std::string& name, CMPMODE mode) {
  for (const bool with_scalar : {false, true}) {
    Define<T>(table, (with_scalar ? "Compares." : "Compare.") + name,
              [=](const auto& y, const auto& a, const auto& b) {
                const auto bits = NewTensor<uint8_t>(kLanes / 8);
                with_scalar ? Compares(bits, a, b.GetValue(0), mode, kLanes)
                            : Compare(bits, a, b, mode, kLanes);
                y.SetValue(0, T(bits.GetValue(0) & 1));
              });
  }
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
  DefineComparison<T>(table, "EQ", CMPMODE::EQ);
}

template <class T>
void DefineForFloats(Instructions& table) {
  DefineForNumbers<T>(table);
  UNARY(Exp);
  UNARY(Ln);
  UNARY(Abs);
  UNARY(Reciprocal);
  UNARY(Sqrt);
  UNARY(Rsqrt);
  BINARY(Div);
  WITH_SCALAR(LeakyRelu);
  FOR_ANY_FLOAT(Axpy, y, a, b.GetValue(0));
  FOR_ANY_FLOAT(MulAddDst, y, a, b);
  FOR_ANY_FLOAT(FusedMulAdd, y, a, b);
  FOR_ANY_FLOAT(MulAddRelu, y, a, b);
  FOR_ANY_FLOAT(AddRelu, y, a, b);
  FOR_ANY_FLOAT(SubRelu, y, a, b);
  REDUCTION(ReduceDataBlock, SUM);
  REDUCTION(ReduceDataBlock, MAX);
  REDUCTION(ReduceDataBlock, MIN);
  REDUCTION(ReduceRepeat, SUM);
  REDUCTION(ReduceRepeat, MAX);
  REDUCTION(ReduceRepeat, MIN);
  BINARY(ReduceSum);
  BINARY(ReduceMax);
  BINARY(ReduceMin);
  DefineComparison<T>(table, "NE", CMPMODE::NE);
  DefineComparison<T>(table, "LT", CMPMODE::LT);
  DefineComparison<T>(table, "LE", CMPMODE::LE);
  DefineComparison<T>(table, "GT", CMPMODE::GT);
  DefineComparison<T>(table, "GE", CMPMODE::GE);
}

template <class From, class... To>
void DefineCasts(Instructions& table) {
  (Define<To, From>(table, "Cast", CALL(Cast(y, a, RoundMode::CAST_RINT, kLanes))), ...);
}

template <class To, class From>
void DefineNarrowings(Instructions& table) {
  Define<To, From>(table, "AddReluCast", CALL(AddReluCast(y, a, b, kLanes)));
  Define<To, From>(table, "SubReluCast", CALL(SubReluCast(y, a, b, kLanes)));
}

// The result goes to GM, where `b` waits, and comes back.
void DefineAtomic(Instructions& table, const std::string& api, void (*set_mode)()) {
  Define<half>(table, api, [=](const auto& y, const auto& a, const auto& b) {
    const GmArray<half> memory(std::vector(16, b.GetValue(0)));
    set_mode();
    DataCopy(Global(memory), a, 16);
    DisableDmaAtomic();
    y.SetValue(0, memory[0]);
  });
}

Instructions AllInstructions() {
  Instructions table;
  DefineForFloats<half>(table);
  DefineForFloats<float>(table);
  DefineForNumbers<int16_t>(table);
  DefineForNumbers<int32_t>(table);
  Define<int8_t, half>(table, "MulCast", CALL(MulCast(y, a, b, kLanes)), /*names_types=*/false);
  DefineNarrowings<half, float>(table);
  DefineNarrowings<int8_t, half>(table);
  DefineNarrowings<int8_t, int16_t>(table);
  Define<half, int32_t>(table, "CastDequant",
                        CALL(SetDeqScale(half(1)), CastDequant(y, a, kLanes)));
  Define<int8_t, int16_t>(table, "CastDequant",
                          CALL(SetDeqScale(1.0F, 0, true),
                               CastDequant<int8_t, int16_t, false, false>(y, a, kLanes / 2)));
  DefineCasts<float, bfloat16_t, float, half, int16_t, int32_t, int64_t>(table);
  DefineCasts<half, float, int4b_t, int8_t, uint8_t, int16_t, int32_t>(table);
  DefineCasts<bfloat16_t, float, int32_t>(table);
  DefineCasts<int4b_t, half>(table);
  DefineCasts<int8_t, half>(table);
  DefineCasts<uint8_t, half>(table);
  DefineCasts<int16_t, half, float>(table);
  DefineCasts<int32_t, int16_t, int64_t, float>(table);
  DefineCasts<int64_t, int32_t, float>(table);
  DefineAtomic(table, "SetAtomicAdd", [] { SetAtomicAdd<half>(); });
  DefineAtomic(table, "SetAtomicMax", [] { SetAtomicMax<half>(); });
  DefineAtomic(table, "SetAtomicMin", [] { SetAtomicMin<half>(); });
  return table;
}

// A cell lists values, each with an optional `*count`. The list repeats until the lanes are full.
Codes LanesOf(const std::string& cell, Dtype dtype) {
  Codes listed;
  std::istringstream words(cell);
  for (std::string word; words >> word;) {
    if (word == "alternating") continue;
    const size_t star = word.find('*');
    listed.insert(listed.end(), star == word.npos ? 1 : std::stoi(word.substr(star + 1)),
                  CodeFor(word.substr(0, star), dtype));
  }
  Codes lanes(kLanes);
  for (int i = 0; i < kLanes && !listed.empty(); ++i) lanes[i] = listed[i % listed.size()];
  return lanes;
}

// Some rows give only what the first step comes to, such as "product_is_max".
void ChooseOperands(ReferenceRow& row) {
  for (const char* column : {"a", "b", "c"}) {
    if (row[column] == "any") row[column] = "1";
  }
  const size_t at = row["a"].find("_is_");
  if (at == std::string::npos) return;
  row[row["b"].empty() ? "b" : "c"] = row["a"].starts_with("product") ? "1" : "0";
  row["a"] = row["a"].substr(at + 4);
}

// Rows that contradict their neighbours, or IEEE 754.
bool IsMisprint(ReferenceRow& row) {
  static const std::regex kMisprints(
      "(Axpy|MulAddDst|FusedMulAdd) .* saturating .* -?inf"     // Saturation leaves an infinity.
      "|(Axpy|MulAddDst) .* saturating (.0 .0|.0 -?max) -0 -0"  // +0 + -0 is -0.
      "|FusedMulAdd .* saturating .0 -0 .* -0"
      "|(Axpy|MulAddDst) .* inf_nan product_is_-?max  max max"  // It does not overflow.
      "|(FusedMulAdd|MulAddRelu) .* inf_nan product_is_max max  max"
      "|.* int32_t .* 2147483648|Abs float saturating nan .*|Sqrt half .* 256"
      "|LeakyRelu half saturating -max -?inf .*|Compares.NE half saturating .* nan  1"
      "|(Add|Sub)Relu(Cast)? .* (-0 inf|.0 -inf|-inf -inf)  .?0"  // Other rows have these too.
      "|(Add|Sub)ReluCast half:float inf_nan (.*_is_max|nan|inf .?inf|-inf -inf) .*"
      "|Cast (int16_t:half .* -?65504|float:half .* -0   .0|float:int16_t .* 32768)"
      "|Cast float:int(32_t .* 2147483520|64_t .* -?max)|ReduceDataBlock.SUM .* -?65344");
  return std::regex_match(Concat(row["api"], " ", row["dtype"], " ", row["mode"], " ", row["a"],
                                 " ", row["b"], " ", row["c"], " ", row["expected"]),
                          kMisprints);
}

TEST(TensorSpecialValues, AreTheDocumentedOnes) {
  ASCTWIN_SKIP_WITHOUT_REFERENCE();
  const Instructions table = AllInstructions();
  std::vector<ReferenceRow> rows = test::ReadReferenceTable("special_values.csv");
  std::erase_if(rows, [](ReferenceRow& row) {
    const bool has_no_such_call = row["api"] == "Cast" && row["dtype"].ends_with("8_t:int16_t");
    return row["arch"] == "950" || has_no_such_call || IsMisprint(row) ||
           row["api"].starts_with("Mmad") || row["expected"] == "unspecified";
  });
  EXPECT_GT(rows.size(), 6000);
  EXPECT_TRUE(RunsClean(1, [&] {
    for (ReferenceRow& row : rows) {
      const bool saturates = row["mode"] == "saturating";
      SetSaturationFlag<SaturationMode::FLOAT>(saturates);
      ChooseOperands(row);
      const auto [first, last] = table.equal_range(row["api"] + " " + row["dtype"]);
      ASSERT_NE(first, last) << row["api"] << " " << row["dtype"];
      for (auto found = first; found != last; ++found) {
        const auto& [to, from, run] = found->second;
        if (to == Dtype::kF32 && row["note"].find("half results") != std::string::npos) continue;
        const uint64_t result =
            run(LanesOf(row["a"], from), LanesOf(row["b"], from), LanesOf(row["c"], to));
        EXPECT_TRUE(Matches(result, row["expected"], to))
            << found->first << " " << row["mode"] << " of " << row["a"] << " " << row["b"] << " "
            << row["c"] << " gives " << ValueOf(result, to) << ", not " << row["expected"];
      }
    }
  }));
}

}  // namespace
}  // namespace asctwin::testing
