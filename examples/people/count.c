/* Counts the people who cross the middle of the picture. It reads 8-bit grey frames from its standard input. */
#include <stdio.h>

#include "person.h"

#define WIDTH PERSON_MAX_WIDTH
#define HEIGHT PERSON_MAX_HEIGHT

static uint8_t pixels[HEIGHT][WIDTH];
static person_tracker tracker;
static person_scene scene;
static person_line middle;

int main(void)
{
    const person_image image = {pixels[0], WIDTH, HEIGHT, WIDTH};
    person_reset(&tracker);
    person_line_start(&middle, WIDTH / 2, HEIGHT, WIDTH / 2, 0); /* drawn upward, so forward is to the right */
    while (fread(pixels, sizeof pixels, 1, stdin) == 1) {        /* on a board, wait for the camera here */
        if (person_track(&tracker, &image, NULL, &scene) != PERSON_OK) return 1;
        person_line_count(&middle, &scene);
    }
    printf("%lu to the right, %lu to the left\n", (unsigned long)middle.forward, (unsigned long)middle.backward);
    return 0;
}
