#include "app/run/run.h"

#include "sim/base/error.h"
#include "sim/io/c_locale.h"
#include "sim/scene/can/steered.h"

#include <stdlib.h>

AsRunDef as_run_def_default(void) {
    return (AsRunDef){.frame_limit = AS_NO_FRAME_LIMIT};
}

static bool open_outputs(AsRun *run, const AsRunDef *def, AsError *error) {
    run->outputs = (Outputs){.every = def->every,
                             .frame_limit = def->frame_limit,
                             .cut = {def->skips_pauses, def->video_length_s}};
    run->streams.view = &run->view;
    for (int i = 0; i < def->output_count; i++) {
        if (!outputs_add(&run->outputs, def->outputs[i], error)) {
            return false;
        }
    }
    return outputs_check(&run->outputs, run->scene, error) &&
           outputs_open_streams(&run->outputs, run->live.first, &run->streams, error);
}

static bool start(AsRun *run, const AsScene *scene, AsError *error) {
    AsSimDef def = scene->def;
    def.record_hits = run->streams.hits.stream != NULL;
    run->sim = as_sim_create(&def, error);
    run->warnings = scene->warnings;
    const bool needs_view = run->draws || outputs_need_view(&run->outputs);
    return (run->sim && (!needs_view || view_open(&run->view, scene, run->sim, error)) &&
            result_check_ahead(scene, run->sim, &run->warnings, error)) ||
           scene_locate_error(scene, error);
}

AsRun *as_run_create(const AsScene *scene, const AsRunDef *def, AsError *error) {
    IN_C_LOCALE;
    if (!scene) {
        return NULL;
    }
    const AsRunDef given = def ? *def : as_run_def_default();
    AsRun *run = calloc(1, sizeof *run);
    if (!run) {
        as_fail(error, AS_FAILED, "out of memory");
        return NULL;
    }
    run->scene = &run->live.scene;
    run->draws = given.draws;
    run->advance_end = AS_NO_FRAME_LIMIT;
    if (!live_scene_start(&run->live, scene, error) || !open_outputs(run, &given, error) ||
        !start(run, scene, error)) {
        as_run_destroy(run);
        return NULL;
    }
    run->drawn_revision = run->live.revision;
    return run;
}

void as_run_destroy(AsRun *run) {
    if (run) {
        streams_discard(&run->streams);
        as_renderer_destroy(run->view.renderer);
        meters_free(&run->meters);
        as_sim_destroy(run->sim);
        live_scene_free(&run->live);
        free(run);
    }
}

AsSim *as_run_sim(AsRun *run) {
    return run->sim;
}

const AsScene *as_run_scene(const AsRun *run) {
    return run->scene;
}

bool run_explain_backend(const AsRun *run, char *text, size_t size) {
    const AsInfo info = as_sim_info(run->sim);
    (void)snprintf(text, size, "using the %s back end: %s", backend_names[info.backend],
                   info.reason);
    return *info.reason;
}

uint64_t run_frames(const AsRun *run) {
    return as_sim_info(run->sim).frame;
}

double run_time_s(const AsRun *run) {
    return (double)run_frames(run) / AS_FRAMES_PER_SECOND;
}

static AsRenderer *fresh_renderer(AsRun *run) {
    AsError fewer_mist_colors; // no reason to end a run
    if (run->drawn_revision != run->live.revision) {
        (void)as_renderer_refresh(run->view.renderer, &fewer_mist_colors);
    }
    run->drawn_revision = run->live.revision;
    return run->view.renderer;
}

bool run_draw(AsRun *run, AsError *error) {
    return as_renderer_draw(fresh_renderer(run), &run->view.camera, error);
}

static bool has_more_ahead(const AsRun *run) {
    return run->scene->has_changes_ahead || !steering_is_over(&run->live, run_time_s(run));
}

bool as_run_is_finished(const AsRun *run) {
    return as_sim_is_finished(run->sim) && !has_more_ahead(run);
}

static uint64_t last_frame(const AsRun *run) {
    return run->advance_end < run->outputs.frame_limit ? run->advance_end
                                                       : run->outputs.frame_limit;
}

bool run_must_end(const AsRun *run) {
    return run_frames(run) >= last_frame(run) || run->was_interrupted ||
           streams_have_failed(&run->streams);
}

static const char *why_incomplete(const AsRun *run) {
    if (run->was_interrupted) {
        return "a signal ended the run";
    }
    if (run->lost_output || streams_have_failed(&run->streams)) {
        return "an output could not be written";
    }
    if (as_run_is_finished(run)) {
        return NULL;
    }
    static const char *const reasons[][3] = {
        {"--frames ended the run before the cans had stopped",
         "--frames ended the run with paint still in the air",
         "--frames ended the run with paint still running"},
        {"the window was closed before the cans had stopped",
         "the window was closed with paint still in the air",
         "the window was closed with paint still running"},
        {"the cans had not yet stopped", "paint was still in the air", "paint was still running"}};
    const char *const *ended =
        run_frames(run) >= last_frame(run) ? reasons[0] : reasons[run->has_window ? 1 : 2];
    if (has_more_ahead(run) || run_time_s(run) < as_sim_stop_time(run->sim)) {
        return ended[0];
    }
    return as_sim_is_flowing(run->sim) && as_sim_totals(run->sim).particles.airborne == 0
               ? ended[2]
               : ended[1];
}

// All of the result that needs no measuring.
static const Result *describe(AsRun *run) {
    Result *result = &run->result;
    result->scene = run->scene;
    result->loaded = run->live.loaded;
    result->sim = run->sim;
    result->frames = run_frames(run);
    result->is_edited = run->live.is_edited;
    result->was_interrupted = run->was_interrupted;
    result->is_finished = as_run_is_finished(run);
    result->why_incomplete = why_incomplete(run);
    return result;
}

bool run_measure(AsRun *run, AsError *error) {
    describe(run);
    const AsInfo info = as_sim_info(run->sim);
    if (run->measured_frame == info.frame && run->measured_revision == info.revision) {
        return true;
    }
    run->measured_frame = info.frame;
    run->measured_revision = info.revision;
    run->result.warnings = run->warnings;
    return result_measure(&run->result, error);
}

bool run_wait_until(AsRun *run, uint64_t frame, AsError *error) {
    bool ok = true;
    while (ok && run_frames(run) < frame) {
        ok = as_sim_skip(run->sim, frame - run_frames(run)) > 0 || as_sim_step(run->sim, error);
    }
    return ok;
}

// Between two sittings of a take the painting was put away, and what was in the air missed it.
static bool put_away_until(AsRun *run, uint64_t frame, AsError *error) {
    size_t size = 0;
    void *painting = as_sim_save_painting(run->sim, &size, error);
    const bool ok = painting && as_sim_clear_paper(run->sim, error) &&
                    run_wait_until(run, frame, error) &&
                    as_sim_load_painting(run->sim, painting, size, error);
    free(painting);
    return ok;
}

static bool follow_changes(AsRun *run, AsError *error) {
    while (live_scene_apply_changes(&run->live, run->sim, error)) {
        const TakeHeader take = run->scene->config->take;
        if (run_frames(run) < take.start_frame || run_frames(run) >= take_first_frame(take)) {
            return true;
        }
        if (!put_away_until(run, take_first_frame(take), error)) {
            break;
        }
    }
    return false;
}

bool run_step(AsRun *run, bool draw, AsError *error) {
    for (int kind = 0; kind < MAX_OUTPUT_KINDS; kind++) { // a stream that is finished stays so
        run->is_written[kind] =
            run->is_written[kind] && output_format(kind, run->outputs.files[kind])->finish;
    }
    Filming *filming = &run->streams.filming;
    filming->is_live = run->has_window;
    if (!follow_changes(run, error) || !steering_follow(&run->live, run->sim, error) ||
        (run->streams.video && !filming_advance(filming, run->scene, run_frames(run), error))) {
        return false;
    }
    const AsCamera camera = filming_camera(filming, run_frames(run), run->view.camera);
    const double start_s = monotonic_seconds();
    if (!(draw || filming->pictures_due > 0 ? as_renderer_step(fresh_renderer(run), &camera, error)
                                            : as_sim_step(run->sim, error))) {
        return scene_locate_error(run->scene, error);
    }
    frame_times_add(&run->result.frame_times, monotonic_seconds() - start_s);
    return streams_add_frame(&run->streams, describe(run), error);
}

bool as_run_step(AsRun *run, AsError *error) {
    IN_C_LOCALE;
    return run_step(run, run->draws, error);
}

// Passes over the frames ahead in which nothing would happen, unless each is drawn or recorded.
// The last one before the end, or before a timed change, is left to an ordinary step.
static void skip_idle(AsRun *run) {
    double last = (double)last_frame(run);
    if (run->scene->has_changes_ahead) {
        last = fmin(last, (double)run->scene->next_change_frame);
    } else if (last_frame(run) == AS_NO_FRAME_LIMIT) {
        last = floor(as_sim_stop_time(run->sim) * AS_FRAMES_PER_SECOND);
    }
    if (run->streams.video) {
        last = fmin(last, filming_next_frame(&run->streams.filming));
    }
    const double frames = last - (double)run_frames(run);
    if (frames > 1 && !run->draws && !run->streams.series &&
        steering_is_over(&run->live, run_time_s(run))) {
        as_sim_skip(run->sim, (uint64_t)fmin(frames - 1, 0x1p52));
    }
}

static bool check_it_ends(const AsRun *run, AsError *error) {
    const char *sprayer = steering_sprayer(&run->live);
    if (sprayer) {
        return as_fail(error, AS_BAD_INPUT,
                       "the run would go on for ever, because can %s is steered to spray; release "
                       "its trigger, or give a number of frames",
                       sprayer);
    }
    return isfinite(as_sim_stop_time(run->sim)) ||
           as_fail(error, AS_BAD_INPUT,
                   "the run would go on for ever, because a can never stops; give every can a "
                   "stop_s or a path, or set a frame limit, as --frames N does");
}

// It would miss the frames to come, without a word.
static bool check_no_stream_has_ended(const AsRun *run, AsError *error) {
    for (int kind = 0; kind < MAX_OUTPUT_KINDS; kind++) {
        const char *file = run->outputs.files[kind];
        if (run->is_written[kind] && output_format(kind, file)->finish) {
            return as_fail(error, AS_BAD_INPUT,
                           "%.600s has been written, and can take no more frames; take all the "
                           "steps before the outputs are written, or reset the run",
                           file);
        }
    }
    return true;
}

bool as_run_advance(AsRun *run, uint64_t frames, AsRunWatcher *watch, void *context,
                    AsError *error) {
    const uint64_t now = run_frames(run);
    run->advance_end = frames < AS_NO_FRAME_LIMIT - now ? now + frames : AS_NO_FRAME_LIMIT;
    const bool until_finished = last_frame(run) == AS_NO_FRAME_LIMIT;
    const bool has_steps = !(until_finished && as_run_is_finished(run)) && now < last_frame(run);
    if ((until_finished && !check_it_ends(run, error)) ||
        (has_steps && !check_no_stream_has_ended(run, error))) {
        return false;
    }
    run->was_interrupted = false;
    bool ok = true;
    while (ok && !run_must_end(run) && !(until_finished && as_run_is_finished(run))) {
        run->was_interrupted = watch && !watch(context, run);
        if (!run->was_interrupted) {
            skip_idle(run);
            ok = as_run_step(run, error);
        }
    }
    return ok;
}

bool as_run_to_end(AsRun *run, AsRunWatcher *watch, void *context, AsError *error) {
    return as_run_advance(run, AS_NO_FRAME_LIMIT, watch, context, error);
}

uint64_t as_run_seed(const AsRun *run) {
    return run->scene->def.seed;
}

bool as_run_reset(AsRun *run, uint64_t seed, AsError *error) {
    IN_C_LOCALE;
    if (seed > INT64_MAX) {
        return as_fail(error, AS_BAD_INPUT, "a seed may be from 0 to 2^63 - 1, as in a config");
    }
    run->was_interrupted = run->lost_output = false;
    run->advance_end = AS_NO_FRAME_LIMIT;
    run->result.frame_times = (FrameTimes){0};
    memset(run->is_written, 0, sizeof run->is_written);
    streams_discard(&run->streams);
    return live_scene_reset(&run->live, run->sim, seed, error) &&
           outputs_open_streams(&run->outputs, run->live.first, &run->streams, error);
}
