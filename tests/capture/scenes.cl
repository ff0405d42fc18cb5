// The kernels of scenes_program.cpp.
kernel void add(global const int* in, global int* out, int amount) {
  out[get_global_id(0)] = in[get_global_id(0)] + amount;
}

kernel void every_other(global float* out) { out[2 * get_global_id(0)] = 1.5f + get_global_id(0); }

kernel void nudge(global float* numbers) { numbers[get_global_id(0)] *= 1.00001f; }

kernel void triples(global float3* out) { out[get_global_id(0)] = (float3)(get_global_id(0), 1, 2); }

kernel void idle(global int* unused) {}

kernel void address(global ulong* out) { out[get_global_id(0)] = (ulong)out; }

typedef struct {
  int count;
  float weight;
} Pair;

kernel void kinds(global float* out, global const int* absent, local int* scratch, float3 vector, Pair pair,
                  long zero) {
  scratch[get_local_id(0)] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0) - get_global_offset(0)] =
      scratch[0] * vector.z + pair.count * pair.weight + zero + (absent == 0);
}

kernel void shift_image(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) {
  const int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, place, read_imagef(in, sampler, convert_float2(place) + 0.8f));
}
