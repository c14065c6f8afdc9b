#ifndef KILN_SERVICES_SERVER_DESCRIPTORS_H_
#define KILN_SERVICES_SERVER_DESCRIPTORS_H_

namespace kiln {

// Raises the process's soft limit on open files to its hard one.
//
// gRPC 1.51 never accepts a connection again after it once has no descriptor
// for one. So a program that links this closes the connections that would take
// the last `reserve` descriptors, which also leaves those to workers and the
// cache.
void ManageDescriptors(int reserve);

}  // namespace kiln

#endif  // KILN_SERVICES_SERVER_DESCRIPTORS_H_
