// Prints the binary for one vendor. A real program would give it to
// cuModuleLoadData or hipModuleLoadData.

#include <stdio.h>
#include <string.h>

#include "fill.gfx942.hsaco.h"
#include "fill.sm_90.cubin.h"

int main(int argc, char** argv) {
  if (argc > 1 && strcmp(argv[1], "amd") == 0)
    return fwrite(fill_gfx942_hsaco, fill_gfx942_hsaco_size, 1, stdout) != 1;
  return fwrite(fill_sm_90_cubin, fill_sm_90_cubin_size, 1, stdout) != 1;
}
