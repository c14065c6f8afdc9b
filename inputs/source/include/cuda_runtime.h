// With no SDK, kiln_device.cuh has been included already.
