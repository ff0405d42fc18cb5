// Replaces each row of WIDTH scores by its softmax, with one group for each row.
__kernel void softmax(__global float* scores, float temperature, __local float* row) {
  const int column = get_local_id(0);
  row[column] = scores[get_global_id(0)] / temperature;
  barrier(CLK_LOCAL_MEM_FENCE);
  float largest = row[0], sum = 0;
  for (int i = 1; i < WIDTH; ++i) largest = fmax(largest, row[i]);
  for (int i = 0; i < WIDTH; ++i) sum += exp(row[i] - largest);
  scores[get_global_id(0)] = exp(row[column] - largest) / sum;
}
