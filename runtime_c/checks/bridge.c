/* Gives any generated library the same few names, for cffi to call. glue.h names the library. */
#include <stddef.h>

#include "glue.h"
#include "rig_memory.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes" /* in case a user's flags ask for these */
#pragma GCC diagnostic ignored "-Wmissing-declarations"

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT __attribute__((visibility("default")))
#endif

EXPORT size_t rig_memory_size(void) { return sizeof(rig_union); }

EXPORT size_t rig_result_size(void) { return sizeof(LIB(result)); }

/* Takes the whole frame at once if `rows` is 0, and otherwise that many rows a call. */
EXPORT int rig_run(rig_union *memory, const uint8_t *pixels, int width, int height, int stride, int rows,
                   const LIB(options) *options, LIB(result) *result)
{
#if RIG_FRAME
    if (rows == 0) {
        const LIB(image) image = {pixels, width, height, stride};
        return (int)LIB(detect)(&memory->workspace, &image, options, result);
    }
#endif
#if RIG_ROWS
    if (rows > 0) {
        LIB(status) status = LIB(begin)(&memory->stream, width, height, options);
        for (int y = 0; y < height && !status; y += rows) {
            const int count = height - y < rows ? height - y : rows;
            status = LIB(rows)(&memory->stream, pixels + (ptrdiff_t)y * stride, stride, count);
        }
        return (int)(status ? status : LIB(end)(&memory->stream, result));
    }
#endif
    (void)memory, (void)pixels, (void)width, (void)height, (void)stride, (void)rows, (void)options, (void)result;
    return -1;
}

EXPORT int rig_score(rig_union *memory, const uint8_t *pixels, int stride, int32_t *score)
{
    return (int)LIB(score_window)(&memory->window, pixels, stride, score);
}

#if RIG_VIDEO
/* A frame of no pixels resets the tracker. Returns the frame's work, or else a status below 0. */
EXPORT int32_t rig_track(rig_union *memory, const uint8_t *pixels, int width, int height, int stride,
                         const LIB(options) *options, LIB(scene) *scene)
{
    const LIB(image) image = {pixels, width, height, stride};
    const LIB(status) status = pixels ? LIB(track)(&memory->tracker, &image, options, scene) : LIB(reset)(&memory->tracker);
    return status ? -(int32_t)status : memory->tracker.work;
}
#endif

#if RIG_ALIGNS
EXPORT int rig_align(const uint8_t *pixels, int width, int height, int stride, const LIB(box) *box, uint8_t *patch,
                     int patch_width, int patch_height, int box_width)
{
    const LIB(image) image = {pixels, width, height, stride};
    return (int)LIB(align)(&image, box, patch, patch_width, patch_height, box_width);
}
#endif

#if RIG_WITH_SELF_TEST
EXPORT int rig_self_test(rig_union *memory) { return (int)LIB(self_test)(&memory->self_test); }
#endif

static int32_t *rig_log;
static size_t rig_room, rig_count;

/* Traced windows go to `log` from now on. Returns how many there were since the last call, with room or without. */
EXPORT size_t rig_trace_into(int32_t *log, size_t room)
{
    const size_t count = rig_count;
    rig_log = log;
    rig_room = room;
    rig_count = 0;
    return count;
}

void rig_trace(int level, int pass, int row, int column, int stages, int32_t sum)
{
    if (rig_count < rig_room) {
        int32_t *entry = rig_log + 6 * rig_count;
        entry[0] = level;
        entry[1] = pass;
        entry[2] = row;
        entry[3] = column;
        entry[4] = stages;
        entry[5] = sum;
    }
    rig_count++;
}
