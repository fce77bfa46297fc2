#include "app/run/filming.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

#include <math.h>

#define LONGEST_VIDEO_S 86400

static bool is_camera_overridden(const Config *config) {
    const ConfigEntry *entries = config->unnamed[SECTION_CAMERA].entries;
    const ConfigEntry *view = config_entry(&config->unnamed[SECTION_WINDOW], "view");
    bool is_overridden = view && !view->origin.file;
    for (int i = 0; i < section_types[SECTION_CAMERA].count; i++) {
        is_overridden |= entries[i].text && !entries[i].origin.file;
    }
    return is_overridden;
}

static bool follow_sitting(Filming *filming, const Config *config, AsError *error) {
    const bool is_known = filming->view_sitting == config->take.sitting;
    filming->view_sitting = config->take.sitting;
    return is_known || is_camera_overridden(config) ||
           view_track_read(&filming->view, config, error);
}

// The last tenth, or the last second if that is less, is left for the finished painting.
static void fit_length(Filming *filming, double length_s, uint64_t frame_limit) {
    const double pictures = fmax(round(length_s * AS_FRAMES_PER_SECOND), 1);
    double frames = 0;
    for (size_t i = 0; i < filming->spells.count; i++) {
        const Spell spell = filming->spells.at[i];
        frames += fmax(fmin(spell.to, (double)frame_limit) - spell.from, 0);
    }
    filming->length = (uint64_t)pictures;
    filming->pictures_per_frame =
        (pictures - fmin(ceil(pictures / 10), AS_FRAMES_PER_SECOND)) / fmax(frames, 1);
}

bool filming_plan(Filming *filming, const AsScene *scene, VideoCut cut, uint64_t frame_limit,
                  AsError *error) {
    Spells *spells = &filming->spells;
    if (!(cut.length_s >= 0 && cut.length_s <= LONGEST_VIDEO_S)) {
        return as_fail(error, AS_BAD_INPUT, "--video-length: got %g, expected up to %d seconds",
                       cut.length_s, LONGEST_VIDEO_S);
    }
    if (((cut.skips_pauses || cut.length_s > 0) &&
         !spells_find(spells, scene, !cut.skips_pauses, error)) ||
        !follow_sitting(filming, scene->config, error)) {
        return false;
    }
    if (cut.length_s > 0) {
        fit_length(filming, cut.length_s, frame_limit);
        return true;
    }
    if (spells->count == 0) {
        if (!AS_MAKE_ROOM(spells->at, spells->room, 1)) {
            return as_fail(error, AS_FAILED, "out of memory");
        }
        spells->at[spells->count++].from = (double)take_first_frame(scene->config->take);
    }
    spells->at[spells->count - 1].to = INFINITY; // for the last drips
    filming->pictures_per_frame = 1;
    return true;
}

void filming_free(Filming *filming) {
    free(filming->spells.at);
    free(filming->view.rows);
}

double filming_next_frame(const Filming *filming) {
    return filming->next_spell < filming->spells.count
               ? filming->spells.at[filming->next_spell].from
               : INFINITY;
}

bool filming_advance(Filming *filming, const AsScene *scene, uint64_t frame, AsError *error) {
    const Spells *spells = &filming->spells;
    while (filming->next_spell < spells->count &&
           spells->at[filming->next_spell].to <= (double)frame) {
        filming->next_spell++;
    }
    filming->frames += filming->is_live || filming_next_frame(filming) <= (double)frame;
    const uint64_t before = filming->pictures;
    filming->pictures = (uint64_t)llround((double)filming->frames * filming->pictures_per_frame);
    filming->pictures_due = filming->pictures - before;
    return filming->is_live || follow_sitting(filming, scene->config, error);
}

AsCamera filming_camera(const Filming *filming, uint64_t frame, AsCamera otherwise) {
    return filming->is_live || filming->view.count == 0
               ? otherwise
               : view_track_camera(&filming->view, ((double)frame + 0.5) / AS_FRAMES_PER_SECOND);
}

uint64_t filming_ending(const Filming *filming, bool was_interrupted) {
    if (filming->length > filming->pictures && !was_interrupted) {
        return filming->length - filming->pictures;
    }
    return filming->pictures == 0; // a film needs a picture
}
