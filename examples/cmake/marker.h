#ifndef MARKER_H_
#define MARKER_H_

#define MARKER 0x1234

#endif  // MARKER_H_
