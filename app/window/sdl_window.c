#include "app/window/sdl_window.h"

#include "sim/base/error.h"

#include <SDL.h>
#include <stdlib.h>
#include <string.h>

struct AsWindow {
    SDL_Window *window;
    SDL_Renderer *presenter;
    SDL_Texture *texture;
    int texture_width, texture_height;
};

static bool fail_in_sdl(AsError *error, const char *action) {
    return as_fail(error, AS_FAILED, "cannot %s: %s", action, SDL_GetError());
}

static bool driver_is(const char *name) {
    return SDL_strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

// Without a display SDL takes a driver that shows nothing, which is right only if it was asked for.
static bool has_fallen_back_on_no_screen(void) {
    const char *asked_for = SDL_getenv("SDL_VIDEODRIVER");
    return (!asked_for || !*asked_for) &&
           (driver_is("offscreen") || driver_is("dummy") || driver_is("evdev"));
}

static bool start_video(AsError *error) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 || has_fallen_back_on_no_screen()) {
        return as_fail(error, AS_BAD_INPUT, "there is no display to open a window on");
    }
    if (driver_is("x11")) {
        // The picture is finished, so shared memory is all it needs; OpenGL may be emulated.
        SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    }
    return true;
}

AsWindow *as_window_open(const char *title, int width, int height, AsError *error) {
    AsWindow *window = calloc(1, sizeof *window);
    if (!window) {
        as_fail(error, AS_FAILED, "out of memory for the window");
        return NULL;
    }
    if (!start_video(error)) {
        as_window_close(window);
        return NULL;
    }
    window->window = SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                      height, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->presenter = window->window ? SDL_CreateRenderer(window->window, -1, 0) : NULL;
    if (!window->presenter) {
        fail_in_sdl(error, "open a window");
        as_window_close(window);
        return NULL;
    }
    return window;
}

void as_window_close(AsWindow *window) {
    if (!window) {
        return;
    }
    if (window->presenter) {
        SDL_DestroyRenderer(window->presenter); // and its texture
    }
    if (window->window) {
        SDL_DestroyWindow(window->window);
    }
    SDL_Quit();
    free(window);
}

AsWindowState as_window_state(const AsWindow *window) {
    int width = 1;
    int height = 1;
    int height_points = 1;
    SDL_GetRendererOutputSize(window->presenter, &width, &height);
    SDL_GetWindowSize(window->window, NULL, &height_points);
    return (AsWindowState){.width = SDL_clamp(width, 1, AS_MAX_PICTURE_SIDE),
                           .height = SDL_clamp(height, 1, AS_MAX_PICTURE_SIDE),
                           .height_points = SDL_max(height_points, 1),
                           .minimised =
                               (SDL_GetWindowFlags(window->window) & SDL_WINDOW_MINIMIZED) != 0};
}

void as_window_set_title(AsWindow *window, const char *title) {
    if (strcmp(title, SDL_GetWindowTitle(window->window)) != 0) {
        SDL_SetWindowTitle(window->window, title);
    }
}

void as_window_set_size(AsWindow *window, int width, int height) {
    SDL_SetWindowSize(window->window, width, height);
}

void as_window_forget_texture(AsWindow *window) {
    if (window->texture) {
        SDL_DestroyTexture(window->texture);
        window->texture = NULL;
    }
}

bool as_window_show(AsWindow *window, AsPicture picture, AsError *error) {
    if (picture.width != window->texture_width || picture.height != window->texture_height) {
        as_window_forget_texture(window);
    }
    if (!window->texture) {
        window->texture =
            SDL_CreateTexture(window->presenter, SDL_PIXELFORMAT_RGB888,
                              SDL_TEXTUREACCESS_STREAMING, picture.width, picture.height);
        window->texture_width = picture.width;
        window->texture_height = picture.height;
    }
    const int pitch = picture.width * (int)sizeof *picture.pixels;
    if (!window->texture || SDL_UpdateTexture(window->texture, NULL, picture.pixels, pitch) != 0 ||
        SDL_RenderCopy(window->presenter, window->texture, NULL, NULL) != 0) {
        return fail_in_sdl(error, "show the picture");
    }
    SDL_RenderPresent(window->presenter);
    return true;
}
