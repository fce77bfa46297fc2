// The scene in force during a run: the config as it was last saved, with its timed changes so far,
// its cans shifted to when they were added, the cans in the user's hand, and the stencil as the
// hand has laid it. Cans stay in their order of arrival, because a can's place seeds its random
// numbers.
#pragma once

#include "sim/base/error.h"
#include "sim/scene/can/move.h"
#include "sim/scene/hand_stencil.h"

typedef struct LiveCan {
    int serial;      // tells it from every other can that the run has had
    int restarts;    // with another path or timing
    int scripted;    // its index in the loaded scene, or AS_NO_CAN for a hand can
    bool is_steered; // a scripted can that follows `move`, in place of its path and timing
    Move move;
    double shift_s;
    AsPathRow *shifted_path;
    char hand_name[64]; // `name` differs if a scripted can has taken this
    char name[MAX_NAME_BYTES + 1];
} LiveCan;

typedef struct LiveScene {
    AsScene scene;         // borrows all but its cans from `loaded`
    const AsScene *loaded; // as read from the files
    AsScene *reloaded;     // the same, once it is no longer the run's first scene
    const AsScene *first;
    DroppedStencil *dropped; // in place of the config's picture, or NULL
    bool is_edited;          // or painted by hand, so that the first scene would not paint the same
    LiveCan cans[AS_MAX_CANS];
    bool is_reseeded; // by a reset, whose seed stays as one from the command line does
    int revision;     // counts the changes
    int last_serial;
} LiveScene;

// Start from a zeroed one, and free it after a failure too. `first` must outlive it.
bool live_scene_start(LiveScene *live, const AsScene *first, AsError *error);
void live_scene_free(LiveScene *live);

// These change the simulation too. After AS_BAD_INPUT both go on as they were.
bool live_scene_replace(LiveScene *live, AsSim *sim, AsScene *loaded,
                        AsError *error); // takes `loaded` if it succeeds
bool live_scene_add_hand_can(LiveScene *live, AsSim *sim, const char *name, const AsCanDef *def,
                             AsError *error);
bool live_scene_refill_hand_can(LiveScene *live, AsSim *sim, int can, const AsCanDef *def,
                                AsError *error);
// Takes the picture, also after a failure. NULL keeps the present one.
bool live_scene_lay_stencil(LiveScene *live, AsSim *sim, StencilPose pose, DroppedStencil *picture,
                            AsError *error);
bool live_scene_steer(LiveScene *live, AsSim *sim, int can, Move move, AsError *error);
bool live_scene_remove_hand_cans(LiveScene *live, AsSim *sim, AsError *error);
bool live_scene_has_change_due(const LiveScene *live, const AsSim *sim);
bool live_scene_apply_changes(LiveScene *live, AsSim *sim,
                              AsError *error); // those that are due; see changes.h
bool live_scene_reset(LiveScene *live, AsSim *sim, uint64_t seed,
                      AsError *error); // to the first scene

int live_scene_find_hand_can(const LiveScene *live, const char *name); // or AS_NO_CAN
