#ifndef KILN_INPUTS_SOURCE_CLANG_GENERATE_H_
#define KILN_INPUTS_SOURCE_CLANG_GENERATE_H_

#include "inputs/source/clang/setup.h"

namespace kiln::source {

// Makes the bitcode of the job's file, with precompiled headers if it can. Its
// prerequisites are as clang met them.
Translation Generate(const Setup& setup);

}  // namespace kiln::source

#endif  // KILN_INPUTS_SOURCE_CLANG_GENERATE_H_
