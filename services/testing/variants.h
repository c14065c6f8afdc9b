#ifndef KILN_SERVICES_TESTING_VARIANTS_H_
#define KILN_SERVICES_TESTING_VARIANTS_H_

#include <map>
#include <string>

#include "kiln/v1/compiler.pb.h"

namespace kiln {

// Copies of `request`, each with one field changed, found by reflection so that
// a new field is among them. They have names such as "options.nvptx.assembler",
// and "options.split=SPLIT_NONE" for each value of an enum but its zero. A
// repeated field gains an element. A module's only change is to its name and to
// its `data`.
std::map<std::string, v1::CompileRequest> VariantsOf(
    const v1::CompileRequest& request);

}  // namespace kiln

#endif  // KILN_SERVICES_TESTING_VARIANTS_H_
