// The pull of all n bodies on each, by tiles of 256. A body's w is its mass.

kernel void nbody(global const float4* bodies, global float4* pulls, int n) {
  local float4 tile[256];
  const float4 own = bodies[get_global_id(0)];
  float3 pull = 0;
  for (int start = 0; start < n; start += 256) {
    tile[get_local_id(0)] = bodies[start + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < 256; ++i) {
      const float3 way = tile[i].xyz - own.xyz;
      const float near = rsqrt(dot(way, way) + 1e-6f);
      pull += way * (tile[i].w * near * near * near);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  pulls[get_global_id(0)] = (float4)(pull, 0);
}
