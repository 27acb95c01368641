// Tables of documented values, from the folder that ASCTWIN_REFERENCE_DIR names.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "asctwin/numerics/dtype.h"
#include "asctwin/numerics/rounding.h"

#define ASCTWIN_SKIP_WITHOUT_REFERENCE()                 \
  if (std::getenv("ASCTWIN_REFERENCE_DIR") == nullptr) { \
    GTEST_SKIP() << "ASCTWIN_REFERENCE_DIR is not set";  \
  }

namespace asctwin::test {

using ReferenceRow = std::map<std::string, std::string>;

inline std::vector<ReferenceRow> ReadReferenceTable(const std::string& name) {
  const std::string path = std::getenv("ASCTWIN_REFERENCE_DIR") + ("/spec/data/" + name);
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::vector<std::string> columns;
  std::vector<ReferenceRow> rows;
  for (std::string line; std::getline(file, line);) {
    if (line.ends_with('\r')) line.pop_back();
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    if (columns.empty()) {
      columns = cells;
      continue;
    }
    ReferenceRow& row = rows.emplace_back();
    // Only a last column, of notes, has commas of its own.
    for (size_t i = 0; i < cells.size(); ++i)
      row[columns[std::min(i, columns.size() - 1)]] += cells[i];
  }
  return rows;
}

inline uint64_t HexCell(const std::string& cell) { return std::stoull(cell, nullptr, 16); }

inline Dtype DtypeCell(const std::string& cell) {
  using enum Dtype;
  static const std::map<std::string, Dtype> kNames = {
      {"f64", kF64},   {"f32", kF32},   {"f16", kF16},   {"bf16", kBf16}, {"e4m3fn", kE4m3},
      {"e5m2", kE5m2}, {"hif8", kHif8}, {"e2m1", kE2m1}, {"s4", kI4},     {"s8", kI8},
      {"u8", kU8},     {"s16", kI16},   {"u16", kU16},   {"s32", kI32},   {"u32", kU32},
      {"s64", kI64},   {"u64", kU64}};
  return kNames.at(cell);
}

inline Rounding RoundingCell(const std::string& cell) {
  using enum Rounding;
  static const std::map<std::string, Rounding> kNames = {
      {"NONE", kRint}, {"RINT", kRint},   {"ROUND", kRound}, {"FLOOR", kFloor},
      {"CEIL", kCeil}, {"TRUNC", kTrunc}, {"ODD", kOdd},     {"HYBRID", kHybrid}};
  return kNames.at(cell);
}

}  // namespace asctwin::test
