// The greatest pixel of a 3x3 window.
#define RADIUS 1
#define PICK greater
#include "morphology.h"
