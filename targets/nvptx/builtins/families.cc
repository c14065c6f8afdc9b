#include "targets/nvptx/builtins/families.h"

#include <string_view>

namespace kiln::nvptx {
namespace {

using builtins::kNowhere;

constexpr std::string_view kTensorMemory = "sm_100f|sm_110f";
constexpr std::string_view kEachBlackwellFamily = "sm_100f|sm_110f|sm_120f";

// A row asks for what LLVM's code generator does, or for more where NVIDIA's
// assembler is stricter. It names no PTX version that the architecture implies.
// //tests/conformance/nvptx_sweep holds the rows against both tools.
// clang-format off
constexpr builtins::Family kFamilies[] = {
    // The commonest, so that a small compile need not read clang's table.
    {"read.ptx.sreg.{,n}{tid,ctaid}.?", ""},
    {"ex2.approx.{,ftz.}f32", ""},
    {"div.full", ""},

    // LLVM declares these, but has no instruction for them, or prints one that
    // PTX lacks.
    {"atomic.add.gen.f.*.{f16,bf16,v2f16,v2bf16}.p*", kNowhere},
    {"atomic.{add,and,or,xor,exch,min,max,inc,dec}.gen.i.*.i16.p*", kNowhere},
    {"atomic.{inc,dec}.gen.i.*.i64.p*", kNowhere},
    {"bf2h.*", kNowhere},
    {"ex2.approx.{bf16,v2bf16,f64,ftz.f16,ftz.v2f16,ftz.f64}", kNowhere},
    {"fabs.ftz.{bf16,v2bf16,f64}", kNowhere},
    {"flo.?.i16", kNowhere},
    {"fma.rn.{ftz,sat}.*bf16*", kNowhere},
    {"fm{ax,in}.ftz.*bf16*", kNowhere},
    {"fsh?.clamp.i{16,64}", kNowhere},
    {"lg2.approx.d", kNowhere},
    {"tensormap.replace.*.p0", kNowhere},

    // Tensor memory, and the tensor cores that use it.
    {"tcgen05.mma.sp.*.mxf4*", "(sm_100a|sm_101a|sm_103a|sm_110a),ptx88"},
    {"tcgen05.mma.*.block_scale*", "(sm_100f|sm_110f),ptx88"},
    {"tcgen05.mma.*.scale_d*", "sm_100f"},
    {"tcgen05.shift.*", "sm_100a|sm_101a|sm_103a|sm_110a"},
    {"tcgen05.*", kTensorMemory},

    // Warp groups.
    {"wgmma.*", "sm_90a"},
    {"setmaxnreg.*", "sm_90a|sm_100f|sm_110f|sm_120f"},

    // Bulk and tensor copies.
    {"cp.async.bulk.tensor.*.im2col.w.128.*", kTensorMemory},
    {"cp.async.bulk.tensor.g2s.cta.{im2col.w,tile.gather4}.*", "sm_100"},
    {"cp.async.bulk.tensor.*.{im2col.w,gather4,scatter4}.*", kTensorMemory},
    {"cp.async.bulk.{tensor.g2s.cta.*,global.to.shared.cta}", "sm_90,ptx86"},
    {"cp.async.bulk.*.bytemask", "sm_100"},
    {"cp.async.bulk.*", "sm_90,ptx80"},
    {"cp.async.*", "sm_80"},
    {"st.bulk*", "sm_100"},
    {"tensormap.replace.swizzle.atomicity.*", "(sm_100f|sm_110f|sm_120f),ptx87"},
    {"tensormap.replace.*", "(sm_90a|sm_100f|sm_110f|sm_120f),ptx83"},

    // Caches.
    {"prefetch*", "sm_90,ptx80"},
    {"{applypriority,discard}.*", "sm_80,ptx74"},

    // Clusters and grids.
    {"clusterlaunchcontrol.*.multicast.*", kEachBlackwellFamily},
    {"clusterlaunchcontrol.*", "sm_100"},
    {"barrier.cluster.arrive.relaxed*", "sm_90,ptx80"},
    {"barrier.cluster.*", "sm_90"},
    {"{getctarank,mapa,griddepcontrol}*", "sm_90"},
    {"read.ptx.sreg.{cluster,ncluster}*", "sm_90"},
    {"read.ptx.sreg.aggr_smem_size", "sm_90,ptx81"},

    // Barriers.
    {"barrier.cta.*.aligned.*", ""},
    {"barrier.cta.*", "ptx60"},
    {"mbarrier.*.relaxed.*", "sm_90,ptx86"},
    {"mbarrier.test.wait.scope.cta.*", "sm_80"},
    {"mbarrier.test.wait.parity.scope.cta.*", "sm_80,ptx71"},
    {"mbarrier.try.wait.*scope.cta.*", "sm_90"},
    {"mbarrier.*.scope.*", "sm_90,ptx80"},
    {"mbarrier.*", "sm_80"},

    // Fences.
    {"fence.*.sync_restrict.*", "sm_90,ptx86"},
    {"fence.proxy.tensormap_generic.*", "sm_90,ptx83"},
    {"fence.proxy.alias", "sm_70,ptx75"},
    {"fence.sc.cluster", "sm_90"},
    {"fence.*", "sm_90,ptx80"},

    // Warps.
    {"elect.sync", "sm_90,ptx80"},
    {"match.*", "sm_70"},
    {"redux.sync.f*", "sm_100f"},
    {"{shfl.sync.*,vote.*.sync}", "ptx60"},
    {"shfl.*", "!sm_70|!ptx64"},
    {"vote.*", "ptx60,(!sm_70|!ptx64)"},

    // Sparse mma.
    {"mma.sp.*.block.scale.*.mxf4*", "sm_120a|sm_121a"},
    {"mma.*{block.scale,kind.f8f6f4}.*", "sm_120f"},
    {"mma.sp.ordered.metadata.*.e?m?.*", "sm_89,ptx85"},
    {"mma.sp.ordered.metadata.*", "sm_80,ptx85"},
    {"mma.sp.*.e?m?.*", "sm_89,ptx84"},
    {"mma.sp.*", "sm_80,ptx71"},

    // Dense mma.
    {"mma.m16n8k32.*.e?m?.f32", "sm_89,ptx84"},
    {"mma.*.e?m?.*", "sm_89,ptx87"},
    {"mma.m16n8k*.f64", "sm_90"},
    {"mma.and.popc.*", "sm_80,ptx71"},
    {"mma.m8n8k4.*.f{16,32}", "sm_70,ptx64"},
    {"mma.{m8n8k16.*,m8n8k32.*,m16n8k8.*.f16,m16n8k8.*.f32}", "sm_75,ptx65"},
    {"mma.*", "sm_80"},

    // wmma.
    {"wmma.*.and.popc.*", "sm_80,ptx71"},
    {"wmma.{m16n16k8.*,m8n8k4.*,*.bf16*}", "sm_80"},
    {"wmma.m8n8k{32,128}.*", "sm_75"},
    {"wmma.*.{s8,u8,s32}*", "sm_72,ptx63"},
    {"wmma.m16n16k16.*.satfinite", "sm_70,!ptx65"},
    {"wmma.m16n16k16.*", "sm_70"},
    {"wmma.*.satfinite", "sm_70,ptx61,!ptx65"},
    {"wmma.*", "sm_70,ptx61"},

    // Matrix loads and stores.
    {"ldmatrix.*.m8n8.*", "sm_75,ptx65"},
    {"stmatrix.*.m8n8.*", "sm_90"},
    {"{ld,st}matrix.*", kEachBlackwellFamily},

    // Conversions.
    {"{f32x4.to.*,ff2f16x2,ff2bf16x2}.rs*", "(sm_100a|sm_103a),ptx87"},
    {"{ff.to.,bf16x2.to.,}{e2m1,e2m3,e3m2,ue8m0}x2.*", kEachBlackwellFamily},
    {"{ff.to.,f16x2.to.,}{e4m3,e5m2}x2.*", "sm_90|sm_89,ptx81"},
    {"f2tf32.r[nz].*satfinite", "sm_100"},
    {"f2tf32.r[nz]{,.relu}", "sm_90"},
    {"{f2f16,f2bf16,ff2f16x2,ff2bf16x2,f2tf32}.*.satfinite", "sm_80,ptx81"},
    {"f2f16.r[nz]", ""},
    {"{f2f16,f2bf16,ff2f16x2,ff2bf16x2,f2tf32}.*", "sm_80"},

    // Arithmetic.
    {"atomic.*.gen.*", "sm_60"},
    {"{bmsk,sext,zext}.*", "sm_70,ptx76"},
    {"ex2.approx.{f16,v2f16}", "sm_75,ptx70"},
    {"ex2.approx.ftz.{bf16,v2bf16}", "sm_90"},
    {"fabs.{bf16,v2bf16}", "sm_80"},
    {"fabs.*f16", "sm_53,ptx65"},
    {"{ex2,fabs}.*", ""},
    {"idp[24]a.*", "sm_61"},
};
// clang-format on

}  // namespace

std::span<const builtins::Family> IntrinsicFamilies() { return kFamilies; }

}  // namespace kiln::nvptx
