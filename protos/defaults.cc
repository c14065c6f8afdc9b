#include "protos/defaults.h"

namespace kiln {

v1::CompileOptions OptionsOf(const v1::CompileRequest& request) {
  v1::CompileOptions options = request.options();
  if (!options.has_optimization_level()) options.set_optimization_level(3);
  if (options.debug_info() == v1::DEBUG_INFO_UNSPECIFIED) {
    options.set_debug_info(v1::DEBUG_INFO_NONE);
  }
  if (options.split() == v1::SPLIT_UNSPECIFIED)
    options.set_split(v1::SPLIT_AUTO);
  if (options.amdgpu().printf_kind() == v1::PRINTF_KIND_UNSPECIFIED) {
    options.mutable_amdgpu()->set_printf_kind(v1::PRINTF_KIND_HOSTCALL);
  }
  options.mutable_nvptx()->mutable_ptx();
  if ((OutputsOf(request) >> v1::ARTIFACT_KIND_OBJECT) & 1)
    options.set_relocatable(true);

  if (!options.fast_math()) return options;
  if (!options.has_flush_to_zero()) options.set_flush_to_zero(true);
  if (!options.has_fma_contraction()) options.set_fma_contraction(true);
  if (options.division_precision() == v1::PRECISION_UNSPECIFIED) {
    options.set_division_precision(v1::PRECISION_APPROXIMATE);
  }
  if (options.sqrt_precision() == v1::PRECISION_UNSPECIFIED) {
    options.set_sqrt_precision(v1::PRECISION_APPROXIMATE);
  }
  return options;
}

void AddDefaultsOf(v1::Language language, v1::CompileRequest& request) {
  if (language == v1::LANGUAGE_OPENCL &&
      request.options().amdgpu().printf_kind() == v1::PRINTF_KIND_UNSPECIFIED) {
    request.mutable_options()->mutable_amdgpu()->set_printf_kind(
        v1::PRINTF_KIND_BUFFERED);
  }
}

unsigned OutputsOf(const v1::CompileRequest& request) {
  unsigned outputs = 0;
  for (const int kind : request.outputs()) outputs |= 1U << kind;
  if (outputs != 0) return outputs;
  return 1U << (request.options().relocatable() ? v1::ARTIFACT_KIND_OBJECT
                                                : v1::ARTIFACT_KIND_BINARY);
}

}  // namespace kiln
