// The greatest pixel of a 3x3 window.
#define RADIUS 1
#define PICK max
#define PICK_PACKED greater
#include "morphology.h"
