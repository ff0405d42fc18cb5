// The least pixel of a 3x3 window.
#define RADIUS 1
#define PICK lesser
#include "morphology.h"
