#include "app/window/studio.h"

#include "app/window/toolbar.h"
#include "app/window/tools/eyedropper.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void studio_restart_clock(Studio *studio) {
    const double now_s = monotonic_seconds();
    studio->clock = frame_clock_start(now_s);
    studio->rate = frame_rate_start(&studio->clock, now_s);
}

void studio_set_paused(Studio *studio, bool paused) {
    studio->overlay.paused = paused;
    hand_press(&studio->hand, false);
    studio_restart_clock(studio);
}

int studio_panels_bottom(const Studio *studio) {
    const AsFont *font = &studio->overlay.font;
    const int two_line_message = 2 * font->glyph_height + 4 * font->glyph_width;
    return as_renderer_picture(studio->run->view.renderer).height - toolbar_height(font) -
           two_line_message;
}

void studio_reset_camera(Studio *studio) {
    AsRun *run = studio->run;
    const AsPicture picture = as_renderer_picture(run->view.renderer);
    const double aspect = (double)picture.width / picture.height;
    const AsScene *scene = run->live.loaded; // the hand's cans have no say in the framing
    run->view.camera = studio->face_on
                           ? overlay_face_on(&scene->def, scene->camera.fov_deg, picture.width,
                                             picture.height, scene_opens_face_on(scene))
                           : as_camera_placed(&scene->def, scene->camera, aspect);
    studio->camera_moved = false;
}

MixerControl studio_mixer_control(const Studio *studio) {
    return studio->overlay_hidden ? MIXER_OUTSIDE
                                  : mixer_control_at(&studio->mixer, &studio->overlay.font,
                                                     studio->pointer.x, studio->pointer.y);
}

bool studio_points_at_scene(const Studio *studio) {
    const int height = as_renderer_picture(studio->run->view.renderer).height;
    const bool is_on_toolbar = !studio->overlay_hidden &&
                               studio->pointer.y >= height - toolbar_height(&studio->overlay.font);
    return studio->pointer.is_inside && !is_on_toolbar &&
           studio_mixer_control(studio) == MIXER_OUTSIDE;
}

void studio_toggle_mixer(Studio *studio) {
    if (studio->run->scene->def.model == AS_MODEL_SPRAY) {
        studio->mixer.is_open = !studio->mixer.is_open || studio->overlay_hidden;
        studio->overlay_hidden = false;
    }
}

AsPick studio_pick(Studio *studio, double x, double y) {
    const View *view = &studio->run->view;
    const AsPickLine line = {.x = x, .y = y, .count = 1, .reach = hand_distance(&studio->hand)};
    AsPick pick;
    const bool ok =
        studio->aim_error.status == AS_OK &&
        as_renderer_pick(view->renderer, &view->camera, &line, &pick, &studio->aim_error);
    return ok ? pick : (AsPick){0};
}

void studio_aim(Studio *studio) {
    const Pointer *pointer = &studio->pointer;
    const bool is_busy = studio->drag.kind != DRAG_NONE || studio->holds_stencil;
    const bool aims = studio->hand.pressed || (!is_busy && studio_points_at_scene(studio));
    if (!aims || studio->aim_error.status != AS_OK ||
        !hand_aim(&studio->hand, studio->run, pointer->x, pointer->y, &studio->aim_error)) {
        hand_aim_at_nothing(&studio->hand);
    }
}

void studio_start_spraying(Studio *studio) {
    if (studio->run->scene->def.model != AS_MODEL_SPRAY) {
        messages_tell(&studio->messages,
                      "Painting by hand needs model = spray. The right button orbits.");
        return;
    }
    if (studio->overlay.paused) {
        studio_set_paused(studio, false);
    }
    hand_press(&studio->hand, true);
    studio->has_sprayed = studio->has_unsaved_strokes = true;
}

bool studio_survive(Studio *studio, bool ok, const AsError *error) {
    if (!ok && error->status == AS_BAD_INPUT) {
        messages_report(&studio->messages, "%s", error->message);
        return true;
    }
    return ok;
}

bool studio_use_eyedropper(Studio *studio, AsError *error) {
    const AsPick pick = studio_points_at_scene(studio)
                            ? studio_pick(studio, studio->pointer.x, studio->pointer.y)
                            : (AsPick){0};
    AsColor color;
    if (!eyedropper_read(studio->run->sim, &pick, &color, error)) {
        return studio_survive(studio, false, error);
    }
    hand_take_color(&studio->hand, color);
    messages_report(&studio->messages, "Took %s", color_to_text(color).text);
    return true;
}

// Unlike a run without a window, the studio outlives a timed change that cannot be made.
static bool follow_changes(Studio *studio, AsError *error) {
    AsRun *run = studio->run;
    if (!live_scene_has_change_due(&run->live, run->sim)) {
        return true;
    }
    scene_watch_look(&studio->def.watch, run->scene);
    if (live_scene_apply_changes(&run->live, run->sim, error)) {
        scene_watch_follow(&studio->def.watch, run->scene);
        recording_follow_scene(&studio->recording);
        return true;
    }
    if (error->status == AS_FAILED) {
        return false;
    }
    run->live.scene.has_changes_ahead = false;
    messages_set_fault(&studio->messages, FAULT_CONFIG, "The old scene runs on", error->message);
    return true;
}

bool studio_steer(Studio *studio, int frames_due, AsError *error) {
    Take *take = studio->recording.take;
    return studio_survive(studio, hand_steer(&studio->hand, studio->run, take, frames_due, error),
                          error) &&
           follow_changes(studio, error);
}

static bool clear(Studio *studio, AsError *error) {
    hand_drop_stroke(&studio->hand);
    // New cans start their random numbers afresh, as those of a replay will.
    if (!live_scene_remove_hand_cans(&studio->run->live, studio->run->sim, error)) {
        return studio_survive(studio, false, error);
    }
    studio->has_unsaved_strokes = false;
    return recording_next_take(&studio->recording, error) &&
           as_sim_clear_paper(studio->run->sim, error);
}

bool studio_undo(Studio *studio, AsError *error) {
    if (studio->hand.queue.count == 0 && recording_can_undo_clear(&studio->recording)) {
        hand_drop_stroke(&studio->hand);
        studio->has_unsaved_strokes = studio->recording.cleared.has_strokes;
        return studio_survive(studio, recording_undo_clear(&studio->recording, error), error);
    }
    return studio_survive(
        studio, hand_undo(&studio->hand, studio->run, studio->recording.take, error), error);
}

bool studio_redo(Studio *studio, AsError *error) {
    const StrokeQueue *queue = &studio->hand.queue;
    if (queue->count + queue->undone == 0 && recording_can_redo_clear(&studio->recording)) {
        messages_tell(&studio->messages, "Cleared again");
        return clear(studio, error);
    }
    studio->has_unsaved_strokes |= studio->hand.undone_strokes > 0;
    return studio_survive(
        studio, hand_redo(&studio->hand, studio->run, studio->recording.take, error), error);
}

bool studio_clear(Studio *studio, AsError *error) {
    recording_update(&studio->recording);
    const char *question =
        !recording_has_failed(&studio->recording)
            ? "Press c again to clear. The take is kept, and z brings it back."
            : "No take is kept. Press c again to clear, or s to save the painting.";
    return (studio->has_unsaved_strokes && !messages_confirm(&studio->messages, question)) ||
           clear(studio, error);
}

static bool has_parts(const Studio *studio) {
    return studio->run->scene->def.part_count > 0;
}

void studio_quit(Studio *studio) {
    recording_update(&studio->recording);
    const bool is_kept =
        !studio->has_unsaved_strokes || !recording_has_failed(&studio->recording) ||
        outputs_file(&studio->run->outputs, has_parts(studio) ? "part-thickness" : "paper");
    studio->closed = is_kept || messages_confirm(&studio->messages,
                                                 "The painting is not saved. Press s to save it, "
                                                 "or q again to quit.");
}

void studio_save_painting(Studio *studio) {
    char name[32];
    int descriptor = -1;
    int number = 0;
    bool is_reserved = false; // for an output that the run writes when it ends
    do {                      // creating the file claims its name, even against another window
        (void)snprintf(name, sizeof name, "painting-%03d.png", ++number);
        is_reserved = outputs_include(&studio->run->outputs, name);
        descriptor = is_reserved ? -1 : open(name, O_WRONLY | O_CREAT | O_EXCL, 0666);
    } while (descriptor < 0 && (is_reserved || errno == EEXIST));
    if (descriptor < 0) {
        messages_report(&studio->messages, "cannot write %s: %s", name, strerror(errno));
        return;
    }
    close(descriptor);
    Outputs single = {0};
    const int kind = output_kind_find(has_parts(studio) ? "screenshot" : "paper");
    single.files[kind] = name;
    AsError error;
    // Without the ring and the hand, which the next frame brings back.
    if (as_renderer_set_style(studio->run->view.renderer, &studio->run->view.style, &error) &&
        outputs_write(&single, kind, &(Result){.sim = studio->run->sim}, &studio->run->streams,
                      &error)) {
        studio->has_unsaved_strokes = studio->hand.pressed;
        messages_report(&studio->messages, "Saved %s%s", name,
                        has_parts(studio) ? ", a picture of this view" : "");
    } else {
        unlink(name);
        messages_report(&studio->messages, "%s", error.message);
    }
}

static bool same_place(AsVector a, AsVector b) {
    return (isnan(a.x) && isnan(b.x)) || as_vector_same(a, b);
}

static void announce_scene(Studio *studio) {
    const AsRun *run = studio->run;
    const bool warns = run->warnings.count > 0;
    messages_clear_fault(&studio->messages, FAULT_CONFIG);
    messages_report(&studio->messages, "Applied %s%s%s", run->scene->config->file,
                    warns ? "; warning: " : "", warns ? run->warnings.messages[0] : "");
    messages_print_warnings(&run->warnings, 1);
}

// Takes the scene if it succeeds.
static bool apply_scene(Studio *studio, AsScene *scene, AsError *error) {
    AsRun *run = studio->run;
    const AsCamera camera = run->scene->camera;
    const bool shows_other_air = scene->air_view != run->scene->air_view;
    const bool turns_view = scene_opens_face_on(scene) != scene_opens_face_on(run->scene);
    const bool resizes =
        memcmp(scene->window_size, run->scene->window_size, sizeof scene->window_size) != 0;
    if (!outputs_check(&studio->run->outputs, scene, error) ||
        !live_scene_replace(&run->live, run->sim, scene, error)) {
        return false;
    }
    run->warnings = scene->warnings;
    scene_watch_follow(&studio->def.watch, scene);
    if (shows_other_air) {
        run->view.style.air = scene->air_view;
    }
    if (resizes) {
        as_window_set_size(studio->window, scene->window_size[0], scene->window_size[1]);
    }
    studio->face_on = turns_view ? scene_opens_face_on(scene) : studio->face_on;
    if (turns_view || !same_place(camera.position, scene->camera.position) ||
        !same_place(camera.target, scene->camera.target) ||
        camera.fov_deg != scene->camera.fov_deg) {
        studio_reset_camera(studio);
    }
    recording_follow_scene(&studio->recording);
    announce_scene(studio);
    return true;
}

bool studio_follow_files(Studio *studio, AsError *error) {
    if (!scene_watch_is_due(&studio->def.watch, studio->run->scene)) {
        return true;
    }
    studio->needs_drawing = true;
    AsScene *scene = scene_watch_load(&studio->def.watch, studio->run->scene, error);
    if (scene && apply_scene(studio, scene, error)) {
        return true;
    }
    const bool is_fatal = scene && error->status == AS_FAILED;
    as_scene_destroy(scene);
    if (!is_fatal) {
        messages_set_fault(&studio->messages, FAULT_CONFIG, "The old scene runs on",
                           error->message);
    }
    return !is_fatal;
}
