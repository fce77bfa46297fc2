// The can in the user's hand: its tool and aim, and the steering that follows from them.
#pragma once

#include "app/window/stroke_queue.h"
#include "app/window/take/take.h"
#include "app/window/tools/rack.h"

#define RECENT_COLORS 10

typedef struct Hand {
    Tool tool;
    double reach; // the distance over the cap's usual one
    AsPick aim;
    double x, y; // the pixel aimed at
    bool pressed;
    StrokeQueue queue;
    int undone_strokes; // by the simulation, since the hand last sprayed
    Rack rack;
    int stroke_serial;                    // of the can that sprays the present stroke
    AsColor recent_colors[RECENT_COLORS]; // that have been sprayed, the latest first
    int recent_count;
} Hand;

void hand_init(Hand *hand, AsColor color);

// Moves the aim to a pixel of the run's picture, following the surface on the way there.
bool hand_aim(Hand *hand, const AsRun *run, double x, double y, AsError *error);
void hand_aim_at_nothing(Hand *hand);
void hand_press(Hand *hand, bool pressed);
void hand_take(Hand *hand, Tool tool);
void hand_take_color(Hand *hand, AsColor color);
void hand_move_back(Hand *hand, double notches); // negative is closer
void hand_drop_stroke(Hand *hand);               // lets go, and forgets what is not yet sprayed

double hand_distance(const Hand *hand);
void hand_show(const Hand *hand, const AsRun *run, AsViewStyle *style); // sets its ring and hand

// Steers the coming frame, the first of `frames_due`. A tool gets its can when a stroke begins.
bool hand_steer(Hand *hand, AsRun *run, Take *take, int frames_due, AsError *error);
bool hand_undo(Hand *hand, AsRun *run, Take *take, AsError *error);
bool hand_redo(Hand *hand, AsRun *run, Take *take, AsError *error);
