// An SDL2 window that shows pictures. Its events come through SDL_PollEvent.
#pragma once

#include "render/render.h"

typedef struct AsWindow AsWindow;

typedef struct AsWindowState {
    int width, height; // in pixels, and fit for as_renderer_resize
    int height_points; // in the units of mouse events, which are larger on a dense screen
    bool minimised;
} AsWindowState;

// With no display the error is AS_BAD_INPUT.
AsWindow *as_window_open(const char *title, int width, int height, AsError *error);
void as_window_close(AsWindow *window); // takes NULL

AsWindowState as_window_state(const AsWindow *window);
void as_window_set_title(AsWindow *window, const char *title);
void as_window_set_size(AsWindow *window, int width, int height);
bool as_window_show(AsWindow *window, AsPicture picture, AsError *error);

// Call on SDL_RENDER_DEVICE_RESET.
void as_window_forget_texture(AsWindow *window);
