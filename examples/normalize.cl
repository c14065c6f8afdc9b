// Scales each of the n vectors to the length 1, and counts those that were longer.

kernel void normalize_all(global float4* vectors, global int* longer, int n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  if (length(vectors[i]) > 1) atomic_inc(longer);
  vectors[i] = normalize(vectors[i]);
}
