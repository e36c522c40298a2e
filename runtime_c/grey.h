#ifndef CASCADEC_GREY_H
#define CASCADEC_GREY_H
#include <stdint.h>
#include "portable.h"
/* ---- Grey from the camera's pixels. Colours weigh as in ITU-R BT.601, and no sum passes 16 bits. ---- */

#ifdef GREY_BY_TABLES
/* What each byte adds to 633 R + 607 G + 239 B + 128. Looking that up is quicker than working it out. */
#define HIGH_SHARE(n) (633u * ((n) >> 3) + 607u * 8u * ((n) & 7u) + 128u)
#define LOW_SHARE(n) (607u * ((n) >> 5) + 239u * ((n) & 31u))
#define SHARES_4(of, n) of(n), of((n) + 1u), of((n) + 2u), of((n) + 3u)
#define SHARES_16(of, n) SHARES_4(of, n), SHARES_4(of, (n) + 4u), SHARES_4(of, (n) + 8u), SHARES_4(of, (n) + 12u)
#define SHARES_64(of, n) SHARES_16(of, n), SHARES_16(of, (n) + 16u), SHARES_16(of, (n) + 32u), SHARES_16(of, (n) + 48u)
#define SHARES(of) {SHARES_64(of, 0u), SHARES_64(of, 64u), SHARES_64(of, 128u), SHARES_64(of, 192u)}
static const uint16_t high_shares[256] IN_FLASH = SHARES(HIGH_SHARE);
static const uint16_t low_shares[256] IN_FLASH = SHARES(LOW_SHARE);
#define GREY_OF_565(high, low) (((unsigned)FROM_FLASH(high_shares[high]) + (unsigned)FROM_FLASH(low_shares[low])) >> 8)
#else
#define GREY_OF_565(high, low) \
    ((633u * ((high) >> 3) + 607u * (((high) & 7u) << 3 | (low) >> 5) + 239u * ((low) & 31u) + 128u) >> 8)
#endif

#if defined(CAMERA_GIVES_YUYV)
#define CAMERA_BYTES 2
#define GREY_OF(pixel) (pixel)[0]
#elif defined(CAMERA_GIVES_UYVY)
#define CAMERA_BYTES 2
#define GREY_OF(pixel) (pixel)[1]
#elif defined(CAMERA_GIVES_RGB565LE)
#define CAMERA_BYTES 2
#define GREY_OF(pixel) GREY_OF_565((unsigned)(pixel)[1], (unsigned)(pixel)[0])
#elif defined(CAMERA_GIVES_RGB565BE)
#define CAMERA_BYTES 2
#define GREY_OF(pixel) GREY_OF_565((unsigned)(pixel)[0], (unsigned)(pixel)[1])
#elif defined(CAMERA_GIVES_BGR888)
#define CAMERA_BYTES 3
#define GREY_OF(pixel) ((77u * (pixel)[2] + 150u * (pixel)[1] + 29u * (pixel)[0] + 128u) >> 8)
#else
#define CAMERA_BYTES 3
#define GREY_OF(pixel) ((77u * (pixel)[0] + 150u * (pixel)[1] + 29u * (pixel)[2] + 128u) >> 8)
#endif

/* Grey from a mix of two of the camera's rows. The lower one has `weight` quarters, from 0 to 3. */
static void blend_camera(uint8_t *out, const uint8_t *upper, const uint8_t *lower, int weight, int count) ON_STACK
{
    if (weight == 0) {
        for (; count > 0; count--, upper += CAMERA_BYTES) *out++ = (uint8_t)GREY_OF(upper);
    }
    for (; count > 0; count--, upper += CAMERA_BYTES, lower += CAMERA_BYTES) {
        const int first = (int)GREY_OF(upper);
        *out++ = (uint8_t)(first + ((((int)GREY_OF(lower) - first) * weight) >> 2));
    }
}
#endif /* CASCADEC_GREY_H */
