// The least pixel of a 5x5 window.
#define RADIUS 2
#define PICK min
#define PICK_PACKED lesser
#include "morphology.h"
