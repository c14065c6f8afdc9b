#include "targets/amdgpu/builtins/catalog.h"

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "core/builtins/requirement.h"
#include "core/text.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/TargetParser/TargetParser.h"
#include "targets/amdgpu/builtins/families.h"
#include "targets/amdgpu/builtins/recipes.h"
#include "targets/amdgpu/target_id.h"

namespace kiln::amdgpu {
namespace {

// One string, since an array of pointers would be relocated at each start.
constexpr char kClangTable[] =
#define BUILTIN(name, signature, attributes) #name " " signature " \n"
#define TARGET_BUILTIN(name, signature, attributes, features) \
  #name " " signature " " features "\n"
#include "clang/Basic/BuiltinsAMDGPU.def"
    ;

constexpr builtins::Correction kCorrections[] = {
    {"buffer_wbinvl1*", "!gfx940-insts,!gfx10-insts"},
    {"cvt_sr_pk_bf16_f32", "gfx1250-insts"},
    {"ds_bvh_stack_*", "!gfx1250-insts"},
    {"ds_gws_sema_release_all", "gws"},
    {"fdot2c_f32_bf16", ""},
    {"image_bvh*", "image-insts"},
    {"interp_*", "!gfx90a-insts,!gfx11-insts"},
    {"log_clampf", ""},
    {"mfma_f32_*_1k", "gfx90a-insts"},
    {"mfma_f32_*_xf32", "xf32-insts"},
    {"mfma_f32_*x{2,4,8}bf16", "!gfx940-insts"},
    {"mfma_f64_*", "gfx90a-insts"},
    {"mfma_i32_{16x16x32,32x32x16}_i8", "gfx940-insts"},
    {"mfma_i32_{16x16x16,32x32x8}i8", "!gfx940-insts"},
    {"s_dcache_inv_vol", "!gfx10-insts"},
    {"s_dcache_wb", "scalar-stores"},
    {"s_wait_event_export_ready", "!gfx1250-insts"},
    {"s_waitcnt", "!gfx1250-insts"},
    {"smfmac_*", "gfx940-insts"},
    {"swmmac_*_w{32,64}", "!gfx1250-insts"},
    {"trig_preopf", ""},
    {"wmma_*_16x16x16_*_w{32,64}", "!gfx12-insts"},
    {"wmma_*_gfx12", "!gfx1250-insts"},
};

std::vector<builtins::Entry> ReadClangTable() {
  std::vector<builtins::Entry> entries;
  for (llvm::StringRef rest = kClangTable; !rest.empty();) {
    llvm::StringRef line;
    std::tie(line, rest) = rest.split('\n');
    const auto [name, tail] = line.split(' ');
    const auto [signature, features] = tail.split(' ');
    // The others are for the R600 family.
    if (name.starts_with(kBuiltinPrefix)) {
      entries.push_back({name, signature, features.str()});
    }
  }
  builtins::Correct(entries, kBuiltinPrefix, kCorrections);
  return entries;
}

auto FeaturesOf(const llvm::MCSubtargetInfo& chip) {
  return [&chip](std::string_view name) {
    for (const llvm::SubtargetFeatureKV& feature :
         chip.getAllProcessorFeatures()) {
      if (name == feature.Key) return chip.hasFeature(feature.Value);
    }
    // A few features are known to clang alone.
    llvm::StringMap<bool> features;
    llvm::AMDGPU::fillAMDGPUFeatureMap(chip.getCPU(), chip.getTargetTriple(),
                                       features);
    return features.lookup(name);
  };
}

// Each processor, with either of its wave sizes.
std::vector<builtins::Chip::Other> Survey(std::string_view requirement) {
  const llvm::Triple triple("amdgcn-amd-amdhsa");
  std::string error;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(triple, error);
  std::vector<builtins::Chip::Other> all;
  for (const Processor& other : Processor::All()) {
    if (other.is_generic()) continue;
    const auto meets = [&](unsigned wave_size) {
      const std::unique_ptr<llvm::MCSubtargetInfo> chip(
          target->createMCSubtargetInfo(
              triple, other.name(), Format("+wavefrontsize{0}", wave_size)));
      return builtins::Unmet(requirement, FeaturesOf(*chip)).empty();
    };
    all.push_back({other.name(), llvm::any_of(other.wave_sizes(), meets)});
  }
  return all;
}

}  // namespace

builtins::Chip DescribeChip(const llvm::MCSubtargetInfo& subtarget) {
  static const auto* const catalog = new builtins::Catalog(
      "amdgcn", ReadClangTable, FindRecipe, IntrinsicFamilies());
  return {*catalog, subtarget.getCPU().str(), FeaturesOf(subtarget), Survey};
}

}  // namespace kiln::amdgpu
