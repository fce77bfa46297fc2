#include "sim/scene/live_scene.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The next scene, while it is put together.
typedef struct Draft {
    LiveScene *live;
    int previous[AS_MAX_CANS];
    double shift_s; // for a can that is new, or has another path or timing
} Draft;

static bool start_draft(Draft *draft, const LiveScene *old, const Scene *loaded, AsError *error) {
    LiveScene *live = calloc(1, sizeof *live);
    *draft = (Draft){.live = live};
    if (!live) {
        as_fail(error, AS_BAD_INPUT, "the changed scene does not fit in memory");
        return false;
    }
    live->loaded = loaded;
    live->first = old ? old->first : loaded;
    live->is_edited = old && old->is_edited;
    live->last_serial = old ? old->last_serial : 0;
    live->scene = *loaded;
    live->scene.def.cans = live->scene.cans = live->defs;
    live->scene.def.can_count = 0;
    return true;
}

static bool shift_times(LiveCan *can, AsCanDef *def, AsError *error) {
    def->start_s += can->shift_s;
    def->stop_s += can->shift_s;
    if (can->shift_s == 0 || def->path_rows == 0) {
        return true;
    }
    can->shifted_path = malloc(def->path_rows * sizeof *def->path);
    if (!can->shifted_path) {
        return as_fail(error, AS_BAD_INPUT, "the path of can %s does not fit in memory", can->name);
    }
    for (size_t i = 0; i < def->path_rows; i++) {
        can->shifted_path[i] = def->path[i];
        can->shifted_path[i].time_s += can->shift_s;
    }
    def->path = can->shifted_path;
    return true;
}

static bool add_can(Draft *draft, LiveCan can, const AsCanDef *def, int previous, AsError *error) {
    LiveScene *live = draft->live;
    if (live->scene.def.can_count == AS_MAX_CANS) {
        return as_fail(error, AS_BAD_INPUT, "a scene may have at most %d cans, with those in hand",
                       AS_MAX_CANS);
    }
    const int index = live->scene.def.can_count++;
    can.shifted_path = NULL;
    can.serial = can.serial ? can.serial : ++live->last_serial;
    draft->previous[index] = previous;
    live->cans[index] = can;
    live->defs[index] = *def;
    live->scene.can_names[index] = live->cans[index].name;
    if (can.scripted == LIVE_NO_CAN) {
        scene_reset_can_extras(&live->scene, index);
    } else {
        scene_copy_can_extras(&live->scene, index, live->loaded, can.scripted);
    }
    return shift_times(&live->cans[index], &live->defs[index], error);
}

static int find_can(const Scene *scene, const char *name) {
    for (int i = 0; i < scene->def.can_count; i++) {
        if (text_same(name, scene->can_names[i])) {
            return i;
        }
    }
    return LIVE_NO_CAN;
}

static bool add_hand_can(Draft *draft, LiveCan can, const AsCanDef *def, int previous,
                         AsError *error) {
    (void)snprintf(can.name, sizeof can.name, "%s", can.hand_name);
    for (int n = 2; find_can(draft->live->loaded, can.name) != LIVE_NO_CAN; n++) {
        (void)snprintf(can.name, sizeof can.name, "%s-%d", can.hand_name, n);
    }
    return add_can(draft, can, def, previous, error);
}

static bool add_scripted_can(Draft *draft, LiveCan can, int previous, AsError *error) {
    const Scene *loaded = draft->live->loaded;
    (void)snprintf(can.name, sizeof can.name, "%s", loaded->can_names[can.scripted]);
    return add_can(draft, can, &loaded->cans[can.scripted], previous, error);
}

static bool same_timing(const AsCanDef *a, const AsCanDef *b) {
    bool same = a->start_s == b->start_s && a->stop_s == b->stop_s && a->burst == b->burst &&
                a->path_rows == b->path_rows && !a->path_roll_deg == !b->path_roll_deg;
    for (size_t i = 0; same && a->path != b->path && i < a->path_rows; i++) {
        const AsPathRow *x = &a->path[i];
        const AsPathRow *y = &b->path[i];
        same = x->time_s == y->time_s && x->trigger == y->trigger &&
               as_vector_same(x->position, y->position) &&
               as_vector_same(x->direction, y->direction) &&
               (!a->path_roll_deg || a->path_roll_deg[i] == b->path_roll_deg[i]);
    }
    return same;
}

static bool carry_over(Draft *draft, const Run *run, int index, AsError *error) {
    const LiveScene *old = run->live;
    const Scene *loaded = draft->live->loaded;
    LiveCan can = old->cans[index];
    if (can.scripted == LIVE_NO_CAN) {
        return add_hand_can(draft, can, &old->defs[index], index, error);
    }
    const AsCanDef *before = &old->loaded->cans[can.scripted];
    can.scripted = find_can(loaded, can.name);
    if (can.scripted == LIVE_NO_CAN) {
        return true;
    }
    if (!same_timing(before, &loaded->cans[can.scripted])) {
        can.shift_s = draft->shift_s;
        can.restarts++;
    }
    return add_scripted_can(draft, can, index, error);
}

static bool fill_draft(Draft *draft, const Run *run, bool with_hand_cans, AsError *error) {
    const LiveScene *old = run->live;
    const Scene *loaded = draft->live->loaded;
    bool ok = true;
    for (int i = 0; ok && old && i < old->scene.def.can_count; i++) {
        if (with_hand_cans || old->cans[i].scripted != LIVE_NO_CAN) {
            ok = carry_over(draft, run, i, error);
        }
    }
    for (int i = 0; ok && i < loaded->def.can_count; i++) {
        if (!old || find_can(old->loaded, loaded->can_names[i]) == LIVE_NO_CAN) {
            const LiveCan can = {.scripted = i, .shift_s = draft->shift_s};
            ok = add_scripted_can(draft, can, LIVE_NO_CAN, error);
        }
    }
    return ok;
}

static bool update_sim(const Draft *draft, Run *run, AsError *error) {
    const LiveScene *live = draft->live;
    AsSimDef def = live->scene.def;
    def.record_hits = run_records_hits(run);
    if (as_sim_update(run->sim, &def, draft->previous, error)) {
        AsError fewer_mist_colors; // no reason to refuse a change that has been made
        if (run->renderer) {
            (void)as_renderer_refresh(run->renderer, &fewer_mist_colors);
        }
        return true;
    }
    const bool blames_part = error->section && text_same(error->section, "part");
    if (!blames_part && error->can >= 0 && error->can < def.can_count) {
        error->can = live->cans[error->can].scripted;
    }
    return scene_locate_error(live->loaded, error);
}

// Puts the draft in force if all went well, and otherwise drops it.
static bool finish_draft(const Draft *draft, bool ok, Run *run, AsError *error) {
    LiveScene *old = run->live;
    if (!ok || (old && !update_sim(draft, run, error))) {
        live_scene_destroy(draft->live);
        return false;
    }
    if (old && old->loaded == draft->live->loaded) {
        draft->live->reloaded = old->reloaded;
        old->reloaded = NULL;
    }
    live_scene_destroy(old);
    run->live = draft->live;
    run->scene = &draft->live->scene;
    return true;
}

static bool rebuild(Run *run, const Scene *loaded, double shift_s, bool with_hand_cans,
                    AsError *error) {
    Draft draft;
    if (!start_draft(&draft, run->live, loaded, error)) {
        return false;
    }
    draft.shift_s = shift_s;
    return finish_draft(&draft, fill_draft(&draft, run, with_hand_cans, error), run, error);
}

bool live_scene_start(Run *run, AsError *error) {
    return rebuild(run, run->scene, 0, true, error);
}

bool live_scene_replace(Run *run, Scene *loaded, AsError *error) {
    if (!rebuild(run, loaded, run_time_s(run), true, error)) {
        return false;
    }
    run->live->reloaded = loaded;
    run->live->is_edited = true;
    run->warnings = loaded->warnings;
    run->warnings_told = loaded->warnings.count;
    return true;
}

bool live_scene_has_change_due(const Run *run) {
    return run->scene->has_changes_ahead &&
           run->scene->next_change_frame <= as_sim_info(run->sim).frame;
}

bool live_scene_apply_changes(Run *run, AsError *error) {
    if (!run->live && !live_scene_start(run, error)) {
        return false;
    }
    SceneSource source = run->scene->source;
    source.earlier = run->live->loaded;
    source.changes_before_frame = as_sim_info(run->sim).frame + 1;
    Scene *loaded = scene_load(&source, error);
    const bool is_whole =
        loaded && (loaded->changes_file ||
                   as_fail(error, AS_BAD_INPUT,
                           "%.600s: a config with changes is read again for each, so it must stay "
                           "as it is and cannot be a pipe",
                           loaded->config->file));
    if (!is_whole || !rebuild(run, loaded, 0, true, error)) {
        scene_destroy(loaded);
        return false;
    }
    run->live->reloaded = loaded;
    return true;
}

bool live_scene_add_hand_can(Run *run, const char *name, const AsCanDef *def, AsError *error) {
    LiveCan can = {.scripted = LIVE_NO_CAN};
    text_append(can.hand_name, sizeof can.hand_name, "%s", name);
    Draft draft;
    if (!start_draft(&draft, run->live, run->live->loaded, error)) {
        return false;
    }
    draft.live->is_edited = true;
    const bool ok =
        fill_draft(&draft, run, true, error) && add_hand_can(&draft, can, def, LIVE_NO_CAN, error);
    return finish_draft(&draft, ok, run, error);
}

bool live_scene_remove_hand_cans(Run *run, AsError *error) {
    const LiveScene *live = run->live;
    return live->scene.def.can_count == live->loaded->def.can_count ||
           rebuild(run, live->loaded, 0, false, error);
}

int live_scene_find_hand_can(const LiveScene *live, const char *name) {
    for (int i = 0; i < live->scene.def.can_count; i++) {
        if (strcmp(name, live->cans[i].hand_name) == 0) {
            return i;
        }
    }
    return LIVE_NO_CAN;
}

void live_scene_destroy(LiveScene *live) {
    if (!live) {
        return;
    }
    for (int i = 0; i < live->scene.def.can_count; i++) {
        free(live->cans[i].shifted_path);
    }
    scene_destroy(live->reloaded);
    free(live);
}
