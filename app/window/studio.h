// What an open window holds, and what its user can do to the painting.
#pragma once

#include "app/run/outputs.h"
#include "app/window/frame_clock.h"
#include "app/window/hand.h"
#include "app/window/messages.h"
#include "app/window/scene_watch.h"
#include "app/window/sdl_window.h"
#include "app/window/take/recording.h"
#include "app/window/tools/mixer.h"
#include "app/window/tools/prompt.h"
#include "render/annotate/overlay.h"

typedef struct StudioDef {
    SceneWatch watch;
    const char *record_folder;     // prepared, or NULL
    OpenedTake *opened;            // restored and locked, or NULL
    int (*interrupt_signal)(void); // not 0 once the run should end
} StudioDef;

typedef struct Pointer {
    bool is_inside;
    double x, y; // in the picture's pixels
} Pointer;

typedef enum DragKind {
    DRAG_NONE, // or it sprays or orbits, which can go on together
    DRAG_PANS,
    DRAG_MIXES,
    DRAG_MOVES_STENCIL,
    DRAG_TURNS_STENCIL
} DragKind;

typedef struct Drag {
    DragKind kind;
    int button;
    MixerControl control;
} Drag;

typedef struct Studio {
    StudioDef def;
    AsRun *run;
    AsWindow *window;
    Recording recording;
    Hand hand;
    Pointer pointer;
    Drag drag;
    AsVector gripped; // by a pan
    Mixer mixer;
    Prompt prompt;
    StencilPose held_stencil;
    bool holds_stencil;
    bool skips_text;                      // that of the key which has opened the prompt
    bool ctrl_held, alt_held, shift_held; // as of the event being handled
    int last_scancode;                    // of the key that types the next character
    AsError aim_error; // a failure of the GPU, which handling the next events reports
    Overlay overlay;
    Messages messages;

    FrameClock clock;
    FrameRate rate;
    bool wants_one_step; // while paused
    int spare_ticks;     // towards the next step of slow motion
    double next_heat_scale_s;

    bool face_on, camera_moved, heat_scale_fixed;
    bool has_sprayed, has_unsaved_strokes;
    bool overlay_hidden, help_shown, needs_drawing, closed;
} Studio;

void studio_restart_clock(Studio *studio);
void studio_set_paused(Studio *studio, bool paused);
void studio_reset_camera(Studio *studio);
int studio_panels_bottom(const Studio *studio);          // messages and the toolbar lie below it
MixerControl studio_mixer_control(const Studio *studio); // under the pointer
bool studio_points_at_scene(const Studio *studio);       // and not at the toolbar or the mixer
AsPick studio_pick(Studio *studio, double x, double y);
void studio_toggle_mixer(Studio *studio);
void studio_aim(Studio *studio); // the hand, at whatever is now under the pointer
void studio_start_spraying(Studio *studio);
void studio_save_painting(Studio *studio);
void studio_quit(Studio *studio);

// These show bad input in the window, and fail only when the simulation cannot go on.
bool studio_survive(Studio *studio, bool ok, const AsError *error);
bool studio_use_eyedropper(Studio *studio, AsError *error);
bool studio_steer(Studio *studio, int frames_due, AsError *error);
bool studio_undo(Studio *studio, AsError *error);
bool studio_redo(Studio *studio, AsError *error);
bool studio_clear(Studio *studio, AsError *error);
bool studio_follow_files(Studio *studio, AsError *error);
