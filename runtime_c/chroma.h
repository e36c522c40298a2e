#ifndef CASCADEC_CHROMA_H
#define CASCADEC_CHROMA_H
#include "grey.h"
/* ---- Chroma from the camera's pixels: Cb and Cr as in JPEG. No sum passes 16 bits. ---- */

/* The pixel is an even one, and has another to its right. */
static INLINED void read_chroma(const uint8_t *pixel, uint8_t *cb, uint8_t *cr) ON_STACK
{
#if defined(CAMERA_GIVES_YUYV)
    *cb = pixel[1], *cr = pixel[3];
#elif defined(CAMERA_GIVES_UYVY)
    *cb = pixel[0], *cr = pixel[2];
#else
#if defined(CAMERA_GIVES_RGB565LE)
    const unsigned both = (unsigned)pixel[1] << 8 | pixel[0];
#elif defined(CAMERA_GIVES_RGB565BE)
    const unsigned both = (unsigned)pixel[0] << 8 | pixel[1];
#endif
#if CAMERA_BYTES == 2
    const unsigned red = both >> 8 & 0xF8u, green = both >> 3 & 0xFCu, blue = both << 3 & 0xF8u;
#elif defined(CAMERA_GIVES_BGR888)
    const unsigned red = pixel[2], green = pixel[1], blue = pixel[0];
#else
    const unsigned red = pixel[0], green = pixel[1], blue = pixel[2];
#endif
    *cb = (uint8_t)((32895u + 128u * blue - 43u * red - 85u * green) >> 8);
    *cr = (uint8_t)((32895u + 128u * red - 107u * green - 21u * blue) >> 8);
#endif
}
#endif /* CASCADEC_CHROMA_H */
