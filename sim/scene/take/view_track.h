// Where the painter looked: view.csv beside a take's config, with a row for each move of the
// camera.
#pragma once

#include "sim/base/camera.h"
#include "sim/scene/config.h"

typedef struct ViewRow {
    double time_s; // from which it holds
    AsCamera camera;
} ViewRow;

// Start from a zeroed one, and free its rows.
typedef struct ViewTrack {
    ViewRow *rows;
    size_t count, room;
} ViewTrack;

TakeFileName view_track_name(uint64_t sitting);
void view_track_write(ViewRow row, bool is_first, FILE *stream);

// Names this sitting's file, or gives NULL if it has none. Free the name.
bool view_track_find(const Config *config, char **file, AsError *error);

// Replaces the track by that of this sitting, which is empty if it has no such file.
bool view_track_read(ViewTrack *track, const Config *config, AsError *error);

// Before its first row, that row holds. The track must not be empty.
AsCamera view_track_camera(const ViewTrack *track, double time_s);
