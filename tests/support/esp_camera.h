/* Stands in for Espressif's camera driver, so that the examples can be compiled. It gives the frames of a file. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef int esp_err_t;
enum { ESP_OK, LEDC_TIMER_0, LEDC_CHANNEL_0, CAMERA_FB_IN_PSRAM, CAMERA_FB_IN_DRAM, FRAMESIZE_96X96 };
enum { PIXFORMAT_GRAYSCALE = 1, PIXFORMAT_RGB565 }; /* as many as a pixel has bytes */
#define ESP_ERROR_CHECK(call) ((call) == ESP_OK ? (void)0 : abort())

typedef struct {
    int pin_pwdn, pin_reset, pin_xclk, pin_sccb_sda, pin_sccb_scl, pin_vsync, pin_href, pin_pclk;
    int pin_d0, pin_d1, pin_d2, pin_d3, pin_d4, pin_d5, pin_d6, pin_d7;
    int xclk_freq_hz, ledc_timer, ledc_channel, pixel_format, frame_size, fb_location;
    size_t fb_count;
} camera_config_t;

typedef struct {
    uint8_t *buf;
    size_t len, width, height;
} camera_fb_t;

static size_t pixel_bytes;

/* ROOM_IN names the one memory that has room for the frame. */
static esp_err_t esp_camera_init(const camera_config_t *config)
{
    pixel_bytes = (size_t)config->pixel_format;
    return config->fb_count && config->fb_location == ROOM_IN ? ESP_OK : -1;
}

static camera_fb_t *esp_camera_fb_get(void)
{
    static uint8_t pixels[96 * 96 * 2];
    static camera_fb_t frame = {pixels, 0, 96, 96};
    static FILE *file;
    file = file ? file : fopen("frames", "rb");
    frame.len = 96 * 96 * pixel_bytes;
    if (!fread(pixels, frame.len, 1, file)) exit(0);
    return &frame;
}

static void esp_camera_fb_return(camera_fb_t *frame) { (void)frame; }
