// One channel of BT.601 with limited range, from its coefficients for U and V.
#define CHANNEL(y, u, v, of_u, of_v)                                                                        \
  (unsigned char)fmin(fmax(1.164f * ((y) - 16) + (of_u) * ((u) - 128) + (of_v) * ((v) - 128) + 0.5f, 0.0f), \
                      255.0f)

#define RED(y, u, v) CHANNEL(y, u, v, 0.0f, 1.596f)
#define GREEN(y, u, v) CHANNEL(y, u, v, -0.392f, -0.813f)
#define BLUE(y, u, v) CHANNEL(y, u, v, 2.017f, 0.0f)
