#include "report/profile_json.h"

#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "report/symbolizer.h"

namespace asctwin::report {
namespace {

using arch::CoreKind, arch::Pipe;
using profile::Prediction;

double Microseconds(double nanoseconds) { return std::round(nanoseconds * 10) / 1e4; }

Json PipesJson(arch::PipeSet pipes, const profile::PipeTimes& busy) {
  Json times = Json::object();
  pipes.ForEach(
      [&](Pipe pipe) { times[PipeName(pipe)] = Microseconds(busy[static_cast<int>(pipe)]); });
  return times;
}

// Where both kinds of core have a pipe, the busier one's.
Json BusiestPipesJson(const arch::Generation& chip, const Prediction& prediction) {
  arch::PipeSet pipes;
  profile::PipeTimes busy{};
  for (const profile::KindTime& kind : prediction.kinds) {
    chip.PipesOf(kind.kind).ForEach([&](Pipe pipe) {
      pipes.Add(pipe);
      double& most = busy[static_cast<int>(pipe)];
      most = std::max(most, kind.busy[static_cast<int>(pipe)]);
    });
  }
  return PipesJson(pipes, busy);
}

// The model's lines are return addresses, of which one source line may have many.
class SourceLines {
 public:
  explicit SourceLines(const Prediction& prediction) : prediction_(prediction) {
    std::map<std::tuple<std::string, int, Pipe, CoreKind>, size_t> known;
    for (const profile::Line& line : prediction.lines) {
      const Place place = UsersLine(line.site.return_address);
      const auto [entry, is_new] =
          known.try_emplace({place.file, place.line, line.pipe, line.kind}, joined_.size());
      indices_.push_back(entry->second);
      if (is_new) joined_.push_back({place, {line.site, line.pipe, line.kind}});
      profile::Line& sum = joined_[entry->second].second;
      if (line.busy_ns > sum.busy_ns) sum.site = line.site;
      sum.count += line.count;
      sum.busy_ns += line.busy_ns;
      sum.held_ns += line.held_ns;
    }
  }

  size_t IndexOf(profile::LineIndex line) const { return indices_[line]; }

  Json ToJson() const {
    return ListJson(joined_, [&](const auto& entry) -> Json {
      const auto& [place, line] = entry;
      const int64_t cores =
          std::ranges::find(prediction_.kinds, line.kind, &profile::KindTime::kind)->used;
      return {{"place", PlaceJson(place)},
              {"call", line.site.function != nullptr ? line.site.function : "raw access"},
              {"pipe", PipeName(line.pipe)},
              {"core_kind", CoreKindName(line.kind)},
              {"count", line.count},
              {"busy_us", Microseconds(line.busy_ns / cores)},
              {"wait_us", Microseconds(line.held_ns / cores)}};
    });
  }

 private:
  const Prediction& prediction_;
  std::vector<std::pair<Place, profile::Line>> joined_;
  std::vector<size_t> indices_;
};

const void* LoadedFileOf(const void* address) {
  Dl_info info{};
  dladdr(address, &info);
  return info.dli_fbase;
}

// For advice on the launch itself: its line, or else the line where the kernel starts.
Place PlaceOfLaunch(const Prediction& prediction) {
  std::vector<const void*> sites = prediction.launch_stack;
  // A caller in another file, such as Python's interpreter, is not the user's code.
  if (!prediction.lines.empty()) {
    const void* const kernels_file = LoadedFileOf(prediction.lines[0].site.return_address);
    std::erase_if(sites, [&](const void* site) { return LoadedFileOf(site) != kernels_file; });
  }
  for (const profile::Line& line : prediction.lines) sites.push_back(line.site.return_address);
  for (const void* site : sites) {
    if (Place place = UsersLine(site); place.line != 0) return place;
  }
  return {};
}

Json AdviceJson(const Prediction& prediction, const profile::Advice& advice) {
  constexpr size_t kMostPlaces = 4;
  Json places = Json::array();
  if (advice.is_about_launch) places.push_back(PlaceJson(PlaceOfLaunch(prediction)));
  for (const void* site : advice.sites) {
    Json place = PlaceJson(UsersLine(site));
    if (!place.is_null() && std::count(places.begin(), places.end(), place) == 0)
      places.push_back(std::move(place));
    if (places.size() == kMostPlaces) break;
  }
  const Json first = places.empty() ? Json() : places[0];
  if (!places.empty()) places.erase(0);
  return {{"kind", advice.kind},
          {"message", advice.message},
          {"place", first},
          {"other_places", places},
          {"gain_us", Microseconds(advice.gain)}};
}

}  // namespace

Json ProfileJson(const arch::Generation& chip, const Prediction& prediction) {
  const SourceLines lines(prediction);
  const auto kind_json = [&](const profile::KindTime& kind) -> Json {
    return {{"core_kind", CoreKindName(kind.kind)},
            {"used", kind.used},
            {"available", kind.available},
            {"time_us", Microseconds(kind.time)},
            {"pipes_us", PipesJson(chip.PipesOf(kind.kind), kind.busy)}};
  };
  const auto core_json = [&](const profile::CoreTime& core) -> Json {
    return {{"block", core.id.block},
            {"core_kind", CoreKindName(core.id.kind)},
            {"sub_block", core.id.sub_block},
            {"time_us", Microseconds(core.time)},
            {"pipes_us", PipesJson(chip.PipesOf(core.id.kind), core.busy)}};
  };
  const auto span_json = [&](const profile::Span& span) -> Json {
    return {Microseconds(prediction.launch_overhead + span.begin),
            Microseconds(prediction.launch_overhead + span.end), Microseconds(span.busy),
            lines.IndexOf(span.line), span.count};
  };
  const auto lane_json = [&](const profile::Lane& lane) -> Json {
    return {{"core_kind", CoreKindName(lane.kind)},
            {"core", lane.core},
            {"pipe", PipeName(lane.pipe)},
            {"spans", ListJson(lane.spans, span_json)}};
  };
  return {{"duration_us", Microseconds(prediction.duration)},
          {"pipes_us", BusiestPipesJson(chip, prediction)},
          {"bound", PipeName(prediction.bound)},
          {"bound_core_kind", CoreKindName(prediction.bound_kind)},
          {"predicted", true},
          {"launch_us", Microseconds(prediction.launch_overhead)},
          {"clock_mhz", std::lround(prediction.gigahertz * 1000)},
          {"memory_limit_us", Microseconds(prediction.memory_limit)},
          {"compute_limit_us", Microseconds(prediction.compute_limit)},
          {"main_memory_bytes", prediction.main_memory_bytes},
          {"core_kinds", ListJson(prediction.kinds, kind_json)},
          {"advice", ListJson(prediction.advice,
                              [&](const auto& advice) { return AdviceJson(prediction, advice); })},
          {"lines", lines.ToJson()},
          {"cores", ListJson(prediction.cores, core_json)},
          {"timeline", ListJson(prediction.timeline, lane_json)}};
}

}  // namespace asctwin::report
