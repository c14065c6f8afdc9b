#ifndef KILN_SERVICES_CLI_PROCESS_H_
#define KILN_SERVICES_CLI_PROCESS_H_

namespace kiln {

// Sets up signals, locks and the heap for a short command. Call it before an
// Endpoint is opened.
void PrepareProcess();

}  // namespace kiln

#endif  // KILN_SERVICES_CLI_PROCESS_H_
