// Replaces each row of WIDTH scores by its softmax, with one block for each row.
__global__ void softmax(float* scores, float temperature) {
  extern __shared__ float row[];
  const int column = threadIdx.x, index = blockIdx.x * WIDTH + column;
  row[column] = scores[index] / temperature;
  __syncthreads();
  float largest = row[0], sum = 0;
  for (int i = 1; i < WIDTH; ++i) largest = fmaxf(largest, row[i]);
  for (int i = 0; i < WIDTH; ++i) sum += expf(row[i] - largest);
  scores[index] = expf(row[column] - largest) / sum;
}
