#include "app/window/window_loop.h"

#include "app/window/heat_scale.h"
#include "app/window/help.h"
#include "app/window/stencil_input.h"
#include "app/window/toolbar.h"
#include "app/window/window_input.h"
#include "render/annotate/legend.h"
#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"

#include <SDL.h>
#include <math.h>
#include <stdlib.h>

static const double heat_scale_interval_s = 0.5;

static bool fit_to_picture(Studio *studio, AsError *error) {
    if (!overlay_fit_font(&studio->overlay, as_renderer_picture(studio->run->view.renderer),
                          error)) {
        return false;
    }
    studio->mixer.bottom = studio_panels_bottom(studio);
    if (!studio->camera_moved) {
        studio_reset_camera(studio);
    }
    studio->needs_drawing = true;
    return true;
}

// Asked every frame: moving to another monitor can change the pixels without a resize event.
static bool follow_size(Studio *studio, AsWindowState state, AsError *error) {
    const AsPicture picture = as_renderer_picture(studio->run->view.renderer);
    return (picture.width == state.width && picture.height == state.height) ||
           (as_renderer_resize(studio->run->view.renderer, state.width, state.height, error) &&
            fit_to_picture(studio, error));
}

static bool follow_film(Studio *studio, AsError *error) {
    AsViewStyle *style = &studio->run->view.style;
    const double now_s = monotonic_seconds();
    if (!style->heat_map || studio->heat_scale_fixed || now_s < studio->next_heat_scale_s) {
        return true;
    }
    double max_um = 0;
    if (!heat_scale_fit(studio->run->sim, &max_um, error)) {
        return false;
    }
    studio->next_heat_scale_s = now_s + heat_scale_interval_s;
    studio->needs_drawing = studio->needs_drawing || max_um != style->heat_max_um;
    style->heat_max_um = max_um;
    return true;
}

static void set_style(Studio *studio) {
    AsRun *run = studio->run;
    AsViewStyle style = run->view.style;
    hand_show(&studio->hand, run, &style);
    AsError error;
    if (!as_renderer_set_style(run->view.renderer, &style, &error)) {
        messages_tell(&studio->messages, error.message);
        run->view.style = (AsViewStyle){0};
    }
}

static bool draw_panels(Studio *studio, AsPicture picture, AsError *error) {
    const AsRun *run = studio->run;
    const AsFont *font = &studio->overlay.font;
    const char *hint = "";
    stencil_input_draw(studio, picture);
    if (!studio->overlay_hidden) {
        studio->overlay.recording =
            studio->recording.is_wanted && !recording_has_failed(&studio->recording);
        if (!overlay_draw(&studio->overlay, picture, run->sim, &run->view.style, error)) {
            return false;
        }
        toolbar_draw(picture, font, &run->scene->hand.palette,
                     run->scene->def.model == AS_MODEL_SPRAY ? &studio->hand : NULL);
        if (studio->mixer.is_open) {
            mixer_draw(&studio->mixer, picture, font, &studio->hand);
        }
        if (run->view.style.heat_map &&
            !legend_draw_thickness(picture, run->sim, &studio->hand.aim, (int)studio->pointer.x,
                                   (int)studio->pointer.y, font, error)) {
            return false;
        }
        if (!studio->has_sprayed && run->scene->def.model == AS_MODEL_SPRAY) {
            hint = "Hold the left mouse button to spray. Pick a colour below, or press ? for keys.";
        }
    }
    messages_draw(&studio->messages, prompt_line(&studio->prompt).text, hint, picture, font,
                  picture.height - toolbar_height(font) - font->glyph_width);
    if (studio->help_shown) {
        help_draw(picture, font);
    }
    return true;
}

static bool show(Studio *studio, AsError *error) {
    frame_rate_count(&studio->rate, &studio->clock, monotonic_seconds());
    studio->overlay.fps = studio->rate.fps;
    studio->overlay.speed = studio->rate.speed;
    studio->needs_drawing = false;
    const AsPicture picture = as_renderer_picture(studio->run->view.renderer);
    if (!draw_panels(studio, picture, error) || !as_window_show(studio->window, picture, error)) {
        return false;
    }
    // After the picture, so that a script that sees this title can rely on what is on the screen.
    as_window_set_title(studio->window,
                        studio->overlay.paused ? "aerosol_sim (paused)" : "aerosol_sim");
    return true;
}

static double time_in_steps(const AsSim *sim) {
    const AsInfo info = as_sim_info(sim);
    return info.stage_s[AS_STAGE_AIR] + info.stage_s[AS_STAGE_FLY] + info.stage_s[AS_STAGE_COAT];
}

// Only the last step is drawn.
static bool advance(Studio *studio, int steps, AsError *error) {
    AsRun *run = studio->run;
    if (steps == 0) {
        set_style(studio);
        return !studio->needs_drawing || (run_draw(run, error) && show(studio, error));
    }
    for (int left = steps; left > 0; left--) {
        if (run_must_end(run)) {
            return true;
        }
        if (!studio_steer(studio, left, error)) {
            return false;
        }
        set_style(studio);
        const double before_s = time_in_steps(run->sim);
        if (!run_step(run, left == 1, error)) {
            return false;
        }
        studio->clock.step_s = time_in_steps(run->sim) - before_s;
    }
    return show(studio, error);
}

static int steps_for(Studio *studio, int ticks) {
    if (studio->overlay.paused) {
        return studio->wants_one_step ? 1 : 0;
    }
    const int ticks_per_step = studio->overlay.slow_motion;
    const int total = studio->spare_ticks % ticks_per_step + ticks;
    studio->spare_ticks = total % ticks_per_step;
    return total / ticks_per_step;
}

static bool run_frame(Studio *studio, AsError *error) {
    if (!window_input_handle_events(studio, error) || !studio_follow_files(studio, error)) {
        return false;
    }
    recording_update(&studio->recording);
    const AsWindowState state = as_window_state(studio->window);
    if (state.minimised) {
        studio_restart_clock(studio);
    }
    const int ticks = frame_clock_take_steps(&studio->clock, monotonic_seconds());
    if (state.minimised) {
        return true;
    }
    window_input_handle_held_keys(studio, ticks);
    studio->needs_drawing = messages_update(&studio->messages) || studio->needs_drawing;
    if (!follow_size(studio, state, error) || !follow_film(studio, error)) {
        return false;
    }
    studio_aim(studio);
    return advance(studio, steps_for(studio, ticks), error);
}

static double first_spray_s(const AsCanDef *can) {
    size_t row = 0;
    while (row + 1 < can->path_rows && !can->path[row].trigger) {
        row++;
    }
    return can->path_rows > 0 ? fmax(can->start_s, can->path[row].time_s) : can->start_s;
}

// A take that followed a clear may begin many minutes into its scene.
static void skip_opening_wait(AsRun *run) {
    const double longest_wait_s = 10, shown_wait_s = 1;
    const AsScene *scene = run->scene;
    double first_s = scene->has_changes_ahead
                         ? (double)scene->next_change_frame / AS_FRAMES_PER_SECOND
                         : INFINITY;
    for (int i = 0; i < scene->def.can_count; i++) {
        first_s = fmin(first_s, first_spray_s(&scene->def.cans[i]));
    }
    if (isfinite(first_s) && first_s > longest_wait_s &&
        run->outputs.frame_limit == AS_NO_FRAME_LIMIT) {

        as_sim_skip(run->sim, (uint64_t)((first_s - shown_wait_s) * AS_FRAMES_PER_SECOND));
    }
}

static bool open_studio(Studio *studio, AsError *error) {
    AsRun *run = studio->run;
    const int *size = run->scene->window_size;
    studio->window = as_window_open("aerosol_sim", size[0], size[1], error);
    if (!studio->window) {
        const AsError cause = *error;
        return as_fail(error, cause.status,
                       "%s. To run without a window, try --frames 300 --screenshot picture.png",
                       cause.message);
    }
    if (text_starts_with(run->scene->config->file, BUILT_IN_PREFIX)) {
        (void)fputs("aerosol_sim: this scene is built in; for a copy that you can edit live, add "
                    "--print-config > mine.ini\n",
                    stderr);
    }
    run->has_window = true;
    skip_opening_wait(run);
    hand_init(&studio->hand, run->scene->hand.palette.colors[0]);
    studio->face_on = scene_opens_face_on(run->scene);
    studio->overlay.slow_motion = 1;
    return fit_to_picture(studio, error) &&
           recording_start(&studio->recording, studio->def.record_folder, studio->def.opened, run,
                           &studio->messages, error);
}

bool window_loop(AsRun *run, const StudioDef *def, bool *lost_take, AsError *error) {
    Studio *studio = calloc(1, sizeof *studio);
    if (!studio) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    studio->def = *def;
    studio->run = run;
    bool ok = open_studio(studio, error);
    studio_restart_clock(studio);
    while (ok && !studio->closed && !run_must_end(run)) {
        // Waking late does not add up, because the deadlines are absolute.
        const double wait_s = frame_clock_time_to_next(&studio->clock, monotonic_seconds());
        SDL_Delay((Uint32)ceil(1000 * wait_s));
        ok = run_frame(studio, error);
        run->was_interrupted = def->interrupt_signal() != 0;
    }
    ok = ok && stencil_input_let_go(studio, error);
    recording_finish(&studio->recording);
    *lost_take = studio->recording.is_lost;
    // A screenshot keeps the false colours, but not the ring and the hand.
    ok = ok && as_renderer_set_style(run->view.renderer, &run->view.style, error);
    overlay_destroy(&studio->overlay);
    as_window_close(studio->window);
    free(studio);
    return ok;
}
