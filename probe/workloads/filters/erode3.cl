// The least pixel of a 3x3 window.
#define RADIUS 1
#define PICK min
#define PICK_PACKED lesser
#include "morphology.h"
