/* Firmware that takes jobs from a simulator, gives them to a generated library, and reports what came of them.
 *
 * glue.h names the library and a board. Each board_*.h provides:
 *   board_open, board_close        around everything
 *   board_read, board_write        bytes from and to the PC
 *   board_start, board_stop        around each stretch whose cost is wanted
 *   BOARD_STACK_POINTER(p)         sets p to the first free byte of the stack
 *   BOARD_STACK_STEP, BOARD_STACK_ROOM(p)   which way the stack grows, and how many bytes it has left
 *
 * compiler/chips/jobs.py is the other end. All numbers are little-endian, as all the chips are.
 */
#include <stddef.h>

#include "glue.h"
#include "rig_memory.h"
#include RIG_BOARD

#ifndef BOARD_STACK_SPACE
#define BOARD_STACK_SPACE
#endif
#define RIG_PAINT 0xA5

enum { RIG_END, RIG_DETECT, RIG_STREAM, RIG_WINDOW, RIG_SELF_TEST, RIG_TRACK };
enum { RIG_DONE = -2, RIG_BOX = -3, RIG_ID = -4, RIG_WORK = -5, RIG_LABEL = -6, RIG_POINT = -7 }; /* any other record is a traced window */

#if RIG_LABELS
#define RIG_SEND_LABEL(box) rig_trace(RIG_LABEL, 0, 0, 0, 0, (box).label)
#else
#define RIG_SEND_LABEL(box) (void)0
#endif
#if RIG_POINTS
#define RIG_SEND_POINTS(box) for (int at = 0; at < RIG_POINTS; at++) rig_trace(RIG_POINT, 0, 0, 0, (box).points[at].x, (box).points[at].y)
#else
#define RIG_SEND_POINTS(box) (void)0
#endif
#define RIG_SEND_BOX(box) rig_trace(RIG_BOX, (box).x, (box).y, (box).width, (box).height, (box).score), RIG_SEND_LABEL(box); RIG_SEND_POINTS(box)

static struct {
    int32_t kind, width, height, stride, offset, rows, garbage, has_options, threshold, min_size, max_size, max_work;
} rig_job;

static rig_union rig_memory;
static uint32_t rig_pixels[RIG_BUFFER / 4 + 1];
static LIB(options) rig_options;
static LIB(result) rig_result;
#if RIG_VIDEO
static LIB(scene) rig_scene;
#endif
static int32_t rig_records[6 * 32];
static uint8_t rig_used;

static void rig_flush(void)
{
    board_write(rig_records, (size_t)rig_used * 4);
    rig_used = 0;
}

void rig_trace(int level, int pass, int row, int column, int stages, int32_t sum)
{
    int32_t *record = rig_records + rig_used;
    record[0] = level;
    record[1] = pass;
    record[2] = row;
    record[3] = column;
    record[4] = stages;
    record[5] = sum;
    rig_used += 6;
    if (rig_used == 6 * 32) {
        rig_flush();
    }
}

static void rig_spoil_memory(void)
{
    uint8_t *byte = (uint8_t *)&rig_memory, value = (uint8_t)rig_job.garbage;
    for (size_t n = 0; n < sizeof rig_memory; n++) {
        value = (uint8_t)(value * 5 + 17);
        byte[n] = value;
    }
}

/* One function makes all the calls, so that the stack is measured from where each of them starts. */
static void rig_work(void)
{
    uint8_t *const pixels = (uint8_t *)rig_pixels + rig_job.offset;
    const LIB(options) *const options = rig_job.has_options ? &rig_options : NULL;
    const int width = (int)rig_job.width, height = (int)rig_job.height, stride = (int)rig_job.stride;
    volatile BOARD_STACK_SPACE uint8_t *stack;
    int status = 0, depth;
    int32_t memory = 0;

    BOARD_STACK_POINTER(stack);
    for (depth = 0; depth < BOARD_STACK_ROOM(stack); depth++) {
        stack[depth * BOARD_STACK_STEP] = RIG_PAINT;
    }
#if RIG_FRAME
    if (rig_job.kind == RIG_DETECT) {
        static LIB(image) image;
        image.pixels = pixels;
        image.width = width;
        image.height = height;
        image.stride = stride;
        board_read(pixels, (size_t)stride * (size_t)height);
        board_start();
        status = (int)LIB(detect)(&rig_memory.workspace, &image, options, &rig_result);
        board_stop();
        memory = (int32_t)sizeof rig_memory.workspace;
    }
#endif
#if RIG_VIDEO
    if (rig_job.kind == RIG_TRACK) { /* `rows` says that a video starts */
        static LIB(image) image;
        image.pixels = pixels, image.width = width, image.height = height, image.stride = stride;
        board_read(pixels, (size_t)stride * (size_t)height);
        if (rig_job.rows) LIB(reset)(&rig_memory.tracker);
        board_start();
        status = (int)LIB(track)(&rig_memory.tracker, &image, options, &rig_scene);
        board_stop();
        memory = (int32_t)sizeof rig_memory.tracker;
    }
#endif
#if RIG_ROWS
    if (rig_job.kind == RIG_STREAM) {
        board_start();
        status = (int)LIB(begin)(&rig_memory.stream, width, height, options);
        board_stop();
        for (int left = height; left > 0; left -= (int)rig_job.rows) {
            const int count = left < rig_job.rows ? left : (int)rig_job.rows;
            board_read(pixels, (size_t)stride * (size_t)count);
            board_start();
            status |= (int)LIB(rows)(&rig_memory.stream, pixels, stride, count);
            board_stop();
        }
        board_start();
        status |= (int)LIB(end)(&rig_memory.stream, &rig_result);
        board_stop();
        memory = (int32_t)sizeof rig_memory.stream;
    }
#endif
    if (rig_job.kind == RIG_WINDOW) {
        board_read(pixels, (size_t)stride * (size_t)height);
        board_start();
        status = (int)LIB(score_window)(&rig_memory.window, pixels, stride, &rig_result.boxes[0].score);
        board_stop();
        rig_result.count = 1;
        memory = (int32_t)sizeof rig_memory.window;
    }
#if RIG_WITH_SELF_TEST
    if (rig_job.kind == RIG_SELF_TEST) {
        board_start();
        rig_result.boxes[0].score = LIB(self_test)(&rig_memory.self_test);
        board_stop();
        rig_result.count = 1;
        memory = (int32_t)sizeof rig_memory.self_test;
    }
#endif
    while (depth > 0 && stack[(depth - 1) * BOARD_STACK_STEP] == RIG_PAINT) {
        depth--;
    }
    for (int n = 0; n < rig_result.count && !status; n++) {
        RIG_SEND_BOX(rig_result.boxes[n]);
    }
#if RIG_VIDEO
    if (rig_job.kind == RIG_TRACK) {
        for (const LIB(object) *object = rig_scene.objects; object != rig_scene.objects + rig_scene.count; object++) {
            RIG_SEND_BOX(object->box);
            rig_trace(RIG_ID, 0, 0, 0, 0, (int32_t)object->id);
        }
        rig_trace(RIG_WORK, 0, 0, 0, 0, rig_memory.tracker.work);
        rig_result.truncated = rig_scene.truncated;
    }
#endif
    rig_trace(RIG_DONE, status, rig_result.truncated, depth, depth == BOARD_STACK_ROOM(stack), memory);
}

int main(void)
{
    board_open();
    board_start(); /* the cost of measuring, to be taken off every other */
    board_stop();
    for (board_read(&rig_job, sizeof rig_job); rig_job.kind != RIG_END; board_read(&rig_job, sizeof rig_job)) {
        rig_options.threshold = rig_job.threshold;
        rig_options.min_size = (int)rig_job.min_size;
        rig_options.max_size = (int)rig_job.max_size;
#if RIG_COUNTS_WORK
        rig_options.max_work = rig_job.max_work;
#endif
        rig_result.count = 0;
        if (rig_job.garbage) {
            rig_spoil_memory();
        }
        rig_work();
    }
    rig_flush();
    board_close();
    return 0;
}
