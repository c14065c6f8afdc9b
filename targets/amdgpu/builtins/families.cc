#include "targets/amdgpu/builtins/families.h"

namespace kiln::amdgpu {
namespace {

using builtins::kNowhere;

// gfx1250 has the encodings of gfx12 without its graphics instructions.
constexpr std::string_view kGraphicsSinceGfx11 = "gfx11-insts,!gfx1250-insts";
constexpr std::string_view kGraphicsSinceGfx12 = "gfx12-insts,!gfx1250-insts";

// tests/conformance/amdgpu_sweep_test.py holds these rows against llc.
constexpr builtins::Family kFamilies[] = {
    // The commonest, so that a small compile need not read clang's table.
    {"work{item,group}.id.?", ""},
    {"s.barrier", ""},
    {"make.buffer.rsrc.*", ""},
    {"raw.ptr.buffer.{load,store}.{,v2,v4}{f32,i32,f16}", ""},
    {"read{,first}lane.*", ""},
    {"update.dpp.*", ""},

    // Lanes. CheckInstruction looks at the operands of a ballot and of DPP.
    {"ballot.*", ""},
    {"inverse.ballot.i64", ""},
    {"wave.id", "architected-sgprs"},
    {"s.get.waveid.in.workgroup", "get-wave-id-inst"},

    // Arithmetic.
    {"sdot{4,8}", "dot1-insts|dot8-insts"},
    {"fdot2c.f32.bf16", kNowhere},
    {"fma.legacy", "gfx10-3-insts"},
    {"fmad.ftz.f16", "gfx9"},
    {"fmad.ftz.f32", "mad-mac-f32-insts"},
    {"log.clamp.*", kNowhere},
    {"r{cp,sq}.legacy", kNowhere},
    {"trig.preop.f32", kNowhere},

    // Matrices, whose types depend on the generation and the wave size.
    {"wmma.{f16,bf16}.16x16x16.*.v8{f,i}16.v8{f,i}16",
     "gfx12-insts,!gfx1250-insts,wavefrontsize32"},
    {"wmma.{f16,bf16}.16x16x16.*.v4{f,i}16.v4{f,i}16",
     "gfx12-insts,!gfx1250-insts,wavefrontsize64"},

    // Buffers. CheckInstruction looks at what gfx908 adds without a result.
    {"{raw,struct}.*buffer.atomic.fadd.f32", "atomic-fadd-no-rtn-insts"},
    {"{raw,struct}.*buffer.atomic.fadd.f64",
     "flat-buffer-global-fadd-f64-inst"},
    {"{raw,struct}.*buffer.atomic.fadd.v2f16",
     "atomic-buffer-global-pk-add-f16-insts|"
     "atomic-buffer-global-pk-add-f16-no-rtn-insts"},
    {"{raw,struct}.*buffer.atomic.fadd.v2bf16",
     "atomic-buffer-pk-add-bf16-inst"},
    {"{raw,struct}.*buffer.atomic.fm{in,ax}.f32",
     "atomic-fmin-fmax-global-f32"},
    {"{raw,struct}.*buffer.atomic.fm{in,ax}.f64",
     "atomic-fmin-fmax-global-f64"},
    {"{raw,struct}.*buffer.atomic.cond.sub.*", "gfx12-insts"},
    {"{raw,struct}.*buffer.atomic.sub.clamp.*", "gfx10-3-insts"},
    {"{raw,struct}.*buffer.load.lds", "vmem-to-lds-load-insts"},
    {"{raw,struct}.*{tbuffer,.format}.*", "!gfx1250-insts"},

    // Other memory.
    {"buffer.wbinvl1.sc", kNowhere},
    {"ds.{add,sub}.gs.reg.rtn.*", "gfx11"},
    {"ds.bvh.stack.push8.*", kGraphicsSinceGfx12},
    {"ds.bvh.stack.*", kGraphicsSinceGfx11},
    {"ds.ordered.*", "gds"},
    {"flat.atomic.fm{in,ax}.num.f32.*", "atomic-fmin-fmax-flat-f32"},
    {"global.atomic.fm{in,ax}.num.f32.*", "atomic-fmin-fmax-global-f32"},
    {"global.atomic.ordered.add.b64", kGraphicsSinceGfx12},
    {"s.dcache.wb.vol", "gfx9"},

    // Waits.
    {"s.wait.{ds,km,load,store}cnt", "gfx12-insts"},
    {"s.wait.{bvh,exp,sample}cnt", kGraphicsSinceGfx12},
    {"s.wait.event.export.ready", kGraphicsSinceGfx11},

    // Images. LLVM emits some of these for chips that have no texture unit.
    {"image.atomic.{*.flt,pk}.*", "gfx12-insts,image-insts"},
    {"image.atomic.fm{in,ax}.*", "gfx10"},
    {"image.bvh.intersect.ray.*", "gfx10_a-encoding,image-insts"},
    {"image.bvh*", "bvh-dual-bvh-8-insts"},
    {"image.msaa.load.x.*", "gfx10,gfx10_a-encoding"},
    {"image.msaa.load.*", "gfx11-insts,image-insts"},
    {"image.sample.{cd,c.cd}.*", "extended-image-insts,!gfx11-insts"},
    {"image.sample.{1d,2d,3d,cube}*", "image-insts"},
    {"image.{sample,gather4,getlod}*", "extended-image-insts"},
    {"image.*", "image-insts"},

    // Graphics.
    {"exp.compr.*", "!gfx90a-insts,!gfx11-insts"},
    {"exp.row.*", kGraphicsSinceGfx11},
    {"exp.*", "!gfx90a-insts,!gfx1250-insts"},
    {"interp.{inreg,*.rtz}.*", kGraphicsSinceGfx11},
    {"lds.{direct.load.*,param.load}", kGraphicsSinceGfx11},
    {"pops.exiting.wave.id", "!gfx11-insts"},
};

}  // namespace

std::span<const builtins::Family> IntrinsicFamilies() { return kFamilies; }

}  // namespace kiln::amdgpu
