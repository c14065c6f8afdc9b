// What a request leaves unsaid, as far as that is the same for every module.

#ifndef KILN_PROTOS_DEFAULTS_H_
#define KILN_PROTOS_DEFAULTS_H_

#include "kiln/v1/compiler.pb.h"

namespace kiln {

// The request's options, with the defaults and implications that options.proto
// states. Two spellings of one choice give equal messages.
v1::CompileOptions OptionsOf(const v1::CompileRequest& request);

// For a request that has source code in `language`, or IR that was made of it.
void AddDefaultsOf(v1::Language language, v1::CompileRequest& request);

// A bit for each v1::ArtifactKind that the request asks for. They must be
// valid.
unsigned OutputsOf(const v1::CompileRequest& request);

}  // namespace kiln

#endif  // KILN_PROTOS_DEFAULTS_H_
