#include "sim/scene/take/spells.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/scene/load.h"

#include <math.h>

static const double lead_frames = 6, tail_frames = 18;

static bool add(Spells *spells, Spell spell) {
    Spell *last = spells->count > 0 ? &spells->at[spells->count - 1] : NULL;
    if (last && spell.from >= last->from && spell.from <= last->to) {
        last->to = fmax(last->to, spell.to);
    } else if (spell.from < spell.to) {
        if (!AS_MAKE_ROOM(spells->at, spells->room, spells->count + 1)) {
            return false;
        }
        spells->at[spells->count++] = spell;
    }
    return true;
}

static bool add_can(Spells *spells, const AsCanDef *can, Spell in_force, double first_frame) {
    const double burst_s = can->burst > 0 ? 1.0 / AS_FRAMES_PER_SECOND : 0;
    const double stop_s = can->rate == 0 ? can->start_s + burst_s : can->stop_s;
    const AsPathRow still[2] = {{.trigger = true}, {.time_s = INFINITY}};
    const AsPathRow *rows = can->path_rows > 0 ? can->path : still;
    const AsPathRow *last = can->path_rows > 0 ? &rows[can->path_rows - 1] : &still[1];
    bool ok = true;
    for (const AsPathRow *row = rows; ok && row < last; row++) {
        const double from =
            fmax(fmax(row->time_s, can->start_s) * AS_FRAMES_PER_SECOND, in_force.from);
        const double to = fmin(fmin(row[1].time_s, stop_s) * AS_FRAMES_PER_SECOND, in_force.to);
        ok = !row->trigger || from >= to ||
             add(spells,
                 (Spell){fmax(round(from) - lead_frames, first_frame), round(to) + tail_frames});
    }
    return ok;
}

static int earliest_first(const void *a, const void *b) {
    const double x = ((const Spell *)a)->from, y = ((const Spell *)b)->from;
    return (x > y) - (x < y);
}

static void join(Spells *spells) {
    const size_t count = spells->count;
    if (count > 0) {
        qsort(spells->at, count, sizeof *spells->at, earliest_first);
    }
    spells->count = 0;
    for (size_t i = 0; i < count; i++) {
        (void)add(spells, spells->at[i]); // there is room
    }
}

// Of the scene that is in force from `frame`.
static bool add_scene(Spells *spraying, Spells *running, const AsScene *scene, uint64_t frame) {
    const double first = (double)take_first_frame(scene->config->take);
    const Spell in_force = {fmax((double)frame, first),
                            scene->has_changes_ahead ? (double)scene->next_change_frame : INFINITY};
    bool ok = add(running, in_force);
    for (int i = 0; ok && i < scene->def.can_count; i++) {
        ok = add_can(spraying, &scene->def.cans[i], in_force, first);
    }
    return ok;
}

bool spells_find(Spells *spells, const AsScene *scene, bool with_pauses, AsError *error) {
    Spells running = {0};
    AsScene *loaded = NULL;
    bool ok = true;
    for (uint64_t frame = 0; ok;) {
        ok =
            add_scene(spells, &running, scene, frame) || as_fail(error, AS_FAILED, "out of memory");
        if (!ok || !scene->has_changes_ahead) {
            break;
        }
        frame = scene->next_change_frame;
        AsSceneSource source = scene->source;
        source.earlier = scene;
        AsScene *next = scene_load_at(&source, frame + 1, error);
        as_scene_destroy(loaded);
        scene = loaded = next;
        ok = next != NULL;
    }
    as_scene_destroy(loaded);
    join(spells);
    if (ok && with_pauses) {
        const double end = spells->count > 0 ? spells->at[spells->count - 1].to : 0;
        spells->count = 0;
        for (size_t i = 0; ok && i < running.count; i++) {
            ok = add(spells, (Spell){running.at[i].from, fmin(running.at[i].to, end)}) ||
                 as_fail(error, AS_FAILED, "out of memory");
        }
    }
    free(running.at);
    return ok;
}
