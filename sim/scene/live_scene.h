// The scene in force while a window is open or timed changes are made: the config as it was last
// saved, with its cans shifted to when they were added, and the cans in the user's hand. Cans stay
// in their order of arrival, because a can's place seeds its random numbers.
#pragma once

#include "app/run/run.h"
#include "sim/scene/config.h"

#define LIVE_NO_CAN (-1)

typedef struct LiveCan {
    int serial;   // tells it from every other can that the run has had
    int restarts; // with another path or timing
    int scripted; // its index in the loaded scene, or LIVE_NO_CAN for a hand can
    double shift_s;
    AsPathRow *shifted_path;
    char hand_name[64]; // `name` differs if a scripted can has taken this
    char name[MAX_NAME_BYTES + 1];
} LiveCan;

typedef struct LiveScene {
    Scene scene;         // borrows all but its cans from `loaded`
    const Scene *loaded; // as read from the files
    Scene *reloaded;     // the same, once it is no longer the run's first scene
    const Scene *first;
    bool is_edited; // or painted by hand, so that the first scene would not paint the same
    LiveCan cans[AS_MAX_CANS];
    AsCanDef defs[AS_MAX_CANS];
    int last_serial;
} LiveScene;

// These set run->live and run->scene. After AS_BAD_INPUT the run goes on as it was.
bool live_scene_start(Run *run, AsError *error);
bool live_scene_replace(Run *run, Scene *loaded, AsError *error); // takes `loaded` if it succeeds
bool live_scene_add_hand_can(Run *run, const char *name, const AsCanDef *def, AsError *error);
bool live_scene_remove_hand_cans(Run *run, AsError *error);

// The scene's timed changes (changes.h). Applying them starts a live scene if there is none.
bool live_scene_has_change_due(const Run *run);
bool live_scene_apply_changes(Run *run, AsError *error);

int live_scene_find_hand_can(const LiveScene *live, const char *name); // or LIVE_NO_CAN
void live_scene_destroy(LiveScene *live);                              // takes NULL
