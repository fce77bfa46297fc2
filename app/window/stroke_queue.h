// Turns the mouse's samples, which come at any rate, into path rows for one frame after another.
#pragma once

#include "app/window/tools/tool.h"

#define STROKE_QUEUE_SIZE 2048
#define MAX_FRAME_ROWS 512

typedef struct StrokeSample {
    AsVector position, direction;
    AsVector spot; // where the can points; it is this that moves at an even pace
    Tool tool;
    bool jumps; // from the sample before, in no time
    bool trigger;
} StrokeSample;

// Start from a zeroed one.
typedef struct StrokeQueue {
    StrokeSample samples[STROKE_QUEUE_SIZE];
    int count;
    int undone;           // samples after those, which were taken back
    StrokeSample newest;  // the last one added
    StrokeSample reached; // the last one turned into a row
} StrokeQueue;

typedef struct StrokeRows {
    bool begins; // these are a stroke's first
    Tool tool;
    AsPathRow rows[MAX_FRAME_ROWS];
    size_t count;
} StrokeRows;

// Begins a stroke or carries it on. Another tool makes another stroke.
void stroke_queue_spray(StrokeQueue *queue, StrokeSample sample);
void stroke_queue_release(StrokeQueue *queue);
void stroke_queue_forget(StrokeQueue *queue);

// Undoes the latest stroke, which must be released, if none of it has been taken yet.
bool stroke_queue_take_back(StrokeQueue *queue);
bool stroke_queue_put_back(StrokeQueue *queue);  // false if there is none
void stroke_queue_cut_short(StrokeQueue *queue); // drops what is left of the stroke being taken

// One stroke's rows for this frame, evenly paced, the last at the frame's very end. The samples
// waiting are shared among `frames_due` frames. Returns false if nothing is sprayed.
bool stroke_queue_take(StrokeQueue *queue, uint64_t frame, int frames_due, StrokeRows *rows);
