#include "sim/scene/live_scene.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/io/text.h"
#include "sim/scene/load.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// The next scene, while it is put together.
typedef struct Draft {
    LiveScene *live;
    int previous[AS_MAX_CANS];
    double shift_s; // for a can that is new, or has another path or timing
} Draft;

static bool start_draft(Draft *draft, const LiveScene *old, const AsScene *loaded, AsError *error) {
    LiveScene *live = calloc(1, sizeof *live);
    *draft = (Draft){.live = live};
    if (!live) {
        as_fail(error, AS_BAD_INPUT, "the changed scene does not fit in memory");
        return false;
    }
    live->loaded = loaded;
    live->first = old->first;
    live->is_edited = old->is_edited;
    live->revision = old->revision + 1;
    live->last_serial = old->last_serial;
    live->scene = *loaded;
    live->scene.def.cans = live->scene.can_defs;
    live->scene.def.can_count = 0;
    live->scene.def.seed = old->is_reseeded ? old->scene.def.seed : loaded->def.seed;
    live->is_reseeded = old->is_reseeded;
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

static void hand_over(AsScene *scene, int can, const Move *move) {
    AsCanDef *def = &scene->can_defs[can];
    def->steered = true;
    def->position = move->to.position;
    def->direction = move->to.direction;
    def->path = NULL;
    def->path_roll_deg = def->path_flow_g_s = NULL;
    def->path_rows = def->burst = 0;
    def->start_s = 0;
    def->stop_s = INFINITY;
    scene->cans[can].path_kind = PATH_NONE;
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
    live->scene.can_defs[index] = *def;
    live->scene.cans[index] =
        can.scripted == AS_NO_CAN ? DEFAULT_SCENE_CAN : live->loaded->cans[can.scripted];
    if (can.is_steered) {
        hand_over(&live->scene, index, &can.move);
    }
    return shift_times(&live->cans[index], &live->scene.can_defs[index], error);
}

static bool add_hand_can(Draft *draft, LiveCan can, const AsCanDef *def, int previous,
                         AsError *error) {
    (void)snprintf(can.name, sizeof can.name, "%s", can.hand_name);
    for (int n = 2; scene_find_can(draft->live->loaded, can.name) != AS_NO_CAN; n++) {
        (void)snprintf(can.name, sizeof can.name, "%s-%d", can.hand_name, n);
    }
    return add_can(draft, can, def, previous, error);
}

static bool add_scripted_can(Draft *draft, LiveCan can, int previous, AsError *error) {
    const AsScene *loaded = draft->live->loaded;
    (void)snprintf(can.name, sizeof can.name, "%s", loaded->cans[can.scripted].name);
    return add_can(draft, can, &loaded->def.cans[can.scripted], previous, error);
}

static bool same_timing(const AsCanDef *a, const AsCanDef *b) {
    bool same = a->start_s == b->start_s && a->stop_s == b->stop_s && a->burst == b->burst &&
                a->path_rows == b->path_rows && !a->path_roll_deg == !b->path_roll_deg &&
                !a->path_flow_g_s == !b->path_flow_g_s;
    for (size_t i = 0; same && a->path != b->path && i < a->path_rows; i++) {
        const AsPathRow *x = &a->path[i];
        const AsPathRow *y = &b->path[i];
        same = x->time_s == y->time_s && x->trigger == y->trigger &&
               as_vector_same(x->position, y->position) &&
               as_vector_same(x->direction, y->direction) &&
               (!a->path_roll_deg || a->path_roll_deg[i] == b->path_roll_deg[i]) &&
               (!a->path_flow_g_s || a->path_flow_g_s[i] == b->path_flow_g_s[i]);
    }
    return same;
}

static bool carry_over(Draft *draft, const LiveScene *old, int index, AsError *error) {
    const AsScene *loaded = draft->live->loaded;
    LiveCan can = old->cans[index];
    if (can.scripted == AS_NO_CAN) {
        return add_hand_can(draft, can, &old->scene.can_defs[index], index, error);
    }
    const AsCanDef *before = &old->loaded->def.cans[can.scripted];
    can.scripted = scene_find_can(loaded, can.name);
    if (can.scripted == AS_NO_CAN) {
        return true;
    }
    if (!same_timing(before, &loaded->def.cans[can.scripted])) {
        can.shift_s = draft->shift_s;
        can.restarts++;
    }
    return add_scripted_can(draft, can, index, error);
}

static void carry_stencil_over(LiveScene *live, const LiveScene *old) {
    if (old->loaded && !stencil_is_replaced(old->loaded, live->loaded)) {
        live->dropped = old->dropped;
        stencil_lay(&live->scene,
                    stencil_pose_kept(stencil_pose_of(&old->scene), old->loaded, live->loaded),
                    live->dropped);
    }
}

static bool fill_draft(Draft *draft, const LiveScene *old, bool with_hand_cans, AsError *error) {
    const AsScene *loaded = draft->live->loaded;
    carry_stencil_over(draft->live, old);
    bool ok = true;
    for (int i = 0; ok && i < old->scene.def.can_count; i++) {
        if (with_hand_cans || old->cans[i].scripted != AS_NO_CAN) {
            ok = carry_over(draft, old, i, error);
        }
    }
    for (int i = 0; ok && i < loaded->def.can_count; i++) {
        if (!old->loaded || scene_find_can(old->loaded, loaded->cans[i].name) == AS_NO_CAN) {
            const LiveCan can = {.scripted = i, .shift_s = draft->shift_s};
            ok = add_scripted_can(draft, can, AS_NO_CAN, error);
        }
    }
    return ok;
}

static bool update_sim(const Draft *draft, AsSim *sim, AsError *error) {
    const LiveScene *live = draft->live;
    if (as_sim_update(sim, &live->scene.def, draft->previous, error)) {
        return true;
    }
    const bool blames_part = error->section && text_same(error->section, "part");
    if (!blames_part && error->can >= 0 && error->can < live->scene.def.can_count) {
        error->can = live->cans[error->can].scripted;
    }
    return scene_locate_error(live->loaded, error);
}

// Puts the draft in force if all went well, and otherwise drops it.
static bool finish_draft(const Draft *draft, bool ok, LiveScene *live, AsSim *sim, AsError *error) {
    ok = ok && (!sim || update_sim(draft, sim, error));
    if (ok && live->loaded == draft->live->loaded) {
        draft->live->reloaded = live->reloaded;
        live->reloaded = NULL;
    }
    LiveScene *loser = ok ? live : draft->live;
    loser->dropped = live->dropped == draft->live->dropped ? NULL : loser->dropped;
    live_scene_free(loser);
    if (ok) {
        *live = *draft->live;
        live->scene.def.cans = live->scene.can_defs;
        for (int i = 0; i < live->scene.def.can_count; i++) {
            live->scene.cans[i].name = live->cans[i].name;
        }
    }
    free(draft->live);
    return ok;
}

static bool rebuild(LiveScene *live, AsSim *sim, const AsScene *loaded, double shift_s,
                    bool with_hand_cans, AsError *error) {
    Draft draft;
    if (!start_draft(&draft, live, loaded, error)) {
        return false;
    }
    draft.shift_s = shift_s;
    return finish_draft(&draft, fill_draft(&draft, live, with_hand_cans, error), live, sim, error);
}

bool live_scene_start(LiveScene *live, const AsScene *first, AsError *error) {
    live->first = first;
    return rebuild(live, NULL, first, 0, true, error);
}

bool live_scene_replace(LiveScene *live, AsSim *sim, AsScene *loaded, AsError *error) {
    if (!rebuild(live, sim, loaded, (double)as_sim_info(sim).frame / AS_FRAMES_PER_SECOND, true,
                 error)) {
        return false;
    }
    live->reloaded = loaded;
    live->is_edited = true;
    return true;
}

bool live_scene_has_change_due(const LiveScene *live, const AsSim *sim) {
    return live->scene.has_changes_ahead && live->scene.next_change_frame <= as_sim_info(sim).frame;
}

bool live_scene_apply_changes(LiveScene *live, AsSim *sim, AsError *error) {
    if (!live_scene_has_change_due(live, sim)) {
        return true;
    }
    AsSceneSource source = live->loaded->source;
    source.earlier = live->loaded;
    AsScene *loaded = scene_load_at(&source, as_sim_info(sim).frame + 1, error);
    if (!loaded || !rebuild(live, sim, loaded, 0, true, error)) {
        as_scene_destroy(loaded);
        return false;
    }
    live->reloaded = loaded;
    return true;
}

bool live_scene_reset(LiveScene *live, AsSim *sim, uint64_t seed, AsError *error) {
    if (live->loaded != live->first || live->is_edited) {
        Draft draft;
        if (!start_draft(&draft, live, live->first, error)) {
            return false;
        }
        draft.live->is_edited = false;
        // With the air cleared first, and each can in an old one's place, little memory must move.
        bool ok = as_sim_reset(sim, seed, error);
        for (int i = 0; ok && i < live->first->def.can_count; i++) {
            const int previous = i < live->scene.def.can_count ? i : AS_NO_CAN;
            ok = add_scripted_can(&draft, (LiveCan){.scripted = i}, previous, error);
        }
        if (!finish_draft(&draft, ok, live, sim, error)) {
            return false;
        }
    }
    live->is_reseeded = true;
    live->scene.def.seed = seed;
    return as_sim_reset(sim, seed, error);
}

// A copy of the scene, for the hand to change.
static bool start_edit(Draft *draft, LiveScene *live, AsError *error) {
    if (!start_draft(draft, live, live->loaded, error)) {
        return false;
    }
    draft->live->is_edited = true;
    return fill_draft(draft, live, true, error) || finish_draft(draft, false, live, NULL, error);
}

bool live_scene_add_hand_can(LiveScene *live, AsSim *sim, const char *name, const AsCanDef *def,
                             AsError *error) {
    LiveCan can = {.scripted = AS_NO_CAN};
    text_append(can.hand_name, sizeof can.hand_name, "%s", name);
    Draft draft;
    return start_edit(&draft, live, error) &&
           finish_draft(&draft, add_hand_can(&draft, can, def, AS_NO_CAN, error), live, sim, error);
}

bool live_scene_refill_hand_can(LiveScene *live, AsSim *sim, int can, const AsCanDef *def,
                                AsError *error) {
    Draft draft;
    if (!start_edit(&draft, live, error)) {
        return false;
    }
    draft.live->scene.can_defs[can] = *def;
    return finish_draft(&draft, true, live, sim, error);
}

bool live_scene_steer(LiveScene *live, AsSim *sim, int can, Move move, AsError *error) {
    if (live->cans[can].is_steered) {
        live->cans[can].move = move;
        return true;
    }
    Draft draft;
    if (!start_edit(&draft, live, error)) {
        return false;
    }
    draft.live->cans[can].is_steered = true;
    draft.live->cans[can].move = move;
    hand_over(&draft.live->scene, can, &move);
    return finish_draft(&draft, true, live, sim, error);
}

bool live_scene_lay_stencil(LiveScene *live, AsSim *sim, StencilPose pose, DroppedStencil *picture,
                            AsError *error) {
    Draft draft;
    if (!start_edit(&draft, live, error)) {
        dropped_stencil_free(picture);
        return false;
    }
    draft.live->dropped = picture ? picture : draft.live->dropped;
    stencil_lay(&draft.live->scene, pose, picture);
    return finish_draft(&draft, true, live, sim, error);
}

bool live_scene_remove_hand_cans(LiveScene *live, AsSim *sim, AsError *error) {
    return live->scene.def.can_count == live->loaded->def.can_count ||
           rebuild(live, sim, live->loaded, 0, false, error);
}

int live_scene_find_hand_can(const LiveScene *live, const char *name) {
    for (int i = 0; i < live->scene.def.can_count; i++) {
        if (strcmp(name, live->cans[i].hand_name) == 0) {
            return i;
        }
    }
    return AS_NO_CAN;
}

void live_scene_free(LiveScene *live) {
    for (int i = 0; i < live->scene.def.can_count; i++) {
        free(live->cans[i].shifted_path);
    }
    dropped_stencil_free(live->dropped);
    as_scene_destroy(live->reloaded);
}
