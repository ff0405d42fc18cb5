// Each item walks one edge segment and keeps a running least-squares line. A point further from it than the
// bound ends that line and starts the next. Segments differ a hundredfold in length, so items diverge.
//
// `starts` describes one image's segments, and every image has the same. A segment's lines begin at slot
// (its first point / FEWEST_POINTS + its number); each is a centre, a direction and the point it ends before.

#define FEWEST_POINTS 6
#define BOUND 1.2f

#define PARAMETERS \
  IN(uint) points, IN(uint) starts, uint per_image, uint segments, OUT(float) lines, OUT(uint) counts

INLINE void fit(PARAMETERS) {
  const uint segment = ITEM;
  if (segment >= segments) return;
  const uint first = segment / per_image * starts[per_image] + starts[segment % per_image];
  const uint length = starts[segment % per_image + 1] - starts[segment % per_image];
  points += first;
  lines += 5 * (first / FEWEST_POINTS + segment);

  // A line's mean starts at its first point. Reaching that from zero would need 1 / 1 to be exact, which
  // OpenCL does not promise.
  const uint start = length == 0 ? 0 : points[0];
  uint count = 0;
  float n = 0, mean_x = (float)(start & 0xFFFF), mean_y = (float)(start >> 16), xx = 0, xy = 0, yy = 0;
  for (uint i = 0; i < length + 1 && length != 0; ++i) {
    const uint point = points[min(i, length - 1)];
    const float x = (float)(point & 0xFFFF), y = (float)(point >> 16);
    // The spread's main axis, from whichever row of its matrix is the better conditioned.
    const float gap = (xx - yy) * 0.5f, root = sqrt(gap * gap + xy * xy);
    const float along_x = gap >= 0 ? gap + root : xy, along_y = gap >= 0 ? xy : root - gap;
    const float aside = along_x * (y - mean_y) - along_y * (x - mean_x);
    if (i == length ||
        (n >= FEWEST_POINTS && aside * aside > BOUND * BOUND * (along_x * along_x + along_y * along_y))) {
      GLOBAL float* line = lines + 5 * count++;
      line[0] = mean_x;
      line[1] = mean_y;
      line[2] = along_x;
      line[3] = along_y;
      line[4] = (float)i;
      n = xx = xy = yy = 0;
      mean_x = x;
      mean_y = y;
    }
    n += 1;
    const float dx = x - mean_x, dy = y - mean_y, share = 1 / n;
    mean_x += dx * share;
    mean_y += dy * share;
    xx += dx * (x - mean_x);
    xy += dx * (y - mean_y);
    yy += dy * (y - mean_y);
  }
  counts[segment] = count;
}

#define SHAPE(x, y) \
  KERNEL void shape_1_1(PARAMETERS) { fit(points, starts, per_image, segments, lines, counts); }

SHAPE(1, 1)
