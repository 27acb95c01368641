#include "ops/aclnn/custom/package.h"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>
#include <tuple>
#include <utility>

#include "acl/device.h"
#include "asctwin/device/launch.h"
#include "ops/aclnn/custom/child.h"
#include "ops/aclnn/status.h"
#include "ops/common/library_folder.h"

namespace asctwin::aclnn {
namespace {

namespace fs = std::filesystem;

std::string Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void AddFolders(const fs::path& parent, const std::string& list, char separator,
                std::vector<fs::path>& folders) {
  std::istringstream names(list);
  for (std::string name; std::getline(names, name, separator);) {
    if (!name.empty()) folders.push_back(parent / name);
  }
}

// In the order of their priority.
std::vector<fs::path> PackageFolders(const char* own_package) {
  std::vector<fs::path> folders;
  if (*own_package != '\0') folders.emplace_back(own_package);
  AddFolders({}, Variable("ASCEND_CUSTOM_OPP_PATH"), ':', folders);
  if (const fs::path opp = Variable("ASCEND_OPP_PATH"); !opp.empty()) {
    constexpr std::string_view kKey = "load_priority=";
    std::ifstream config(opp / "vendors/config.ini");
    for (std::string line; std::getline(config, line);) {
      if (line.starts_with(kKey))
        AddFolders(opp / "vendors", line.substr(kKey.size()), ',', folders);
    }
  }
  return folders;
}

fs::path FindRecord(const asctwin_custom_entry& entry) {
  std::string searched;
  for (const fs::path& folder : PackageFolders(entry.own_package)) {
    const fs::path record = folder / "op_impl/asctwin" / Concat(entry.op_type, ".json");
    if (fs::exists(record)) return fs::absolute(record);
    searched += Concat(searched.empty() ? " (searched " : ", ", folder.string());
  }
  throw Refusal(
      ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
      Concat("no installed package has ", entry.op_type, searched, searched.empty() ? "" : ")",
             "; run its .run file, and set ASCEND_OPP_PATH or ASCEND_CUSTOM_OPP_PATH"));
}

// The card, and the index of its build. A program that chose no card gets one of the package's.
std::pair<arch::Card, size_t> ChooseBuild(const Json& builds) {
  const arch::Card installed = device::InstalledCard();
  std::vector<arch::Card> cards;
  std::optional<size_t> fitting;
  std::string chips;
  for (const Json& build : builds) {
    const arch::Card card = arch::CardNamed(build.at("soc").get<std::string>()).value();
    const bool same_family = std::string_view(card.part().family) == installed.part().family;
    if (same_family ||
        (!fitting && card.generation->names.npu_arch == installed.generation->names.npu_arch)) {
      fitting = cards.size();
    }
    cards.push_back(card);
    chips += Concat(chips.empty() ? "" : ", ", card.part().family);
  }
  if (fitting) return {installed, *fitting};
  if (acl::CardWasChosen() || cards.empty()) {
    throw Refusal(
        ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
        Concat("the card is an ", installed.part().soc, ", but the package has kernels for ",
               chips.empty() ? "no chip that asctwin models" : chips));
  }
  return {cards[0], 0};
}

}  // namespace

PackagedOperator& PackagedOperator::Find(const asctwin_custom_entry& entry) {
  static std::mutex mutex;
  static auto& loaded = *new std::map<fs::path, PackagedOperator>;
  const fs::path record = FindRecord(entry);
  const std::lock_guard lock(mutex);
  return loaded.try_emplace(record, record).first->second;
}

PackagedOperator::PackagedOperator(fs::path record) : record_(std::move(record)) {
  try {
    const Json fields = Json::parse(std::ifstream(record_));
    fields.at("command").get_to(command_);
    for (const Json& library : fields.at("host_libraries")) {
      host_libraries_.push_back(record_.parent_path() / library.get<std::string>());
    }
    std::tie(card_, build_) = ChooseBuild(fields.at("builds"));
    definition_ = fields.at("builds").at(build_).at("definition");
  } catch (const Json::exception& error) {
    throw Refusal(
        ACLNN_ERR_INNER_FIND_KERNEL_ERROR,
        Concat(record_.string(), " is damaged; install the package again: ", error.what()));
  }
}

CustomTiling PackagedOperator::Tile(Json call) const {
  const Platform platform = device::DefaultPlatform(card_);
  call.update({{"op", definition_.at("type")},
               {"npu_arch", card_.generation->names.npu_arch},
               {"part_index", card_.part_index},
               {"cores", platform.cores},
               {"ub_bytes", platform.ub_bytes}});
  std::vector<std::string> words = {LibraryFolder() / "asctwin-tiling", "tile"};
  words.insert(words.end(), host_libraries_.begin(), host_libraries_.end());
  const std::string request = call.dump(-1, ' ', false, Json::error_handler_t::replace);
  const Json reply = Json::parse(AskProgram(words, request, ACLNN_ERR_INNER_TILING_ERROR));
  const Json& workspaces = reply.at("workspace_bytes");
  return {reply.at("key"), reply.at("blocks"), reply.at("data").get<std::vector<uint8_t>>(),
          workspaces.empty() ? 0 : workspaces[0].get<uint64_t>(), reply.at("dynamic_ub_bytes")};
}

const launch::KernelModule& PackagedOperator::Kernel(const Json& types, uint64_t key) {
  const std::string request =
      Json{{"build", build_}, {"soc", card_.part().soc}, {"types", types}, {"key", key}}.dump();
  const std::lock_guard lock(mutex_);
  const launch::KernelModule*& kernel = kernels_[request];
  if (kernel != nullptr) return *kernel;
  const std::string path = AskProgram({command_, "project", "kernel", record_}, request,
                                      ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* describe = library != nullptr ? dlsym(library, "asctwin_module") : nullptr;
  if (describe == nullptr) throw Refusal(ACLNN_ERR_INNER_FIND_KERNEL_ERROR, dlerror());
  kernel =
      static_cast<const launch::KernelModule*>(reinterpret_cast<const void* (*)()>(describe)());
  return *kernel;
}

}  // namespace asctwin::aclnn
