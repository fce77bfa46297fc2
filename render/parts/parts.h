// Sets up the passes of views.h, and keeps the scan until the camera or a part moves.
#pragma once

#include "render/lens.h"
#include "render/parts/views.h"
#include "sim/device/memory.h"

// All zero in a scene without parts.
typedef struct AsPartsCanvas {
    AsBuffer pixels, mist_depths;
    bool is_scanned;
    AsPartsLens lens;   // of that scan
    AsRect rect;        // outside which it found nothing
    float *host_depths; // a copy of mist_depths, made when it is asked for
    bool is_copied;     // since that scan
} AsPartsCanvas;

bool as_parts_canvas_create(AsSim *sim, AsPartsCanvas *canvas, int width, int height,
                            const AsMistCells *cells, AsError *error);
void as_parts_canvas_destroy(AsDevice *device, AsPartsCanvas *canvas);

#define AS_AT_REST UINT64_MAX // in place of a frame

// Scans the parts as they are when the clock reads `frame`, and waits, unless the last scan still
// holds.
bool as_parts_canvas_follow(AsSim *sim, AsPartsCanvas *canvas, const AsLens *lens, uint64_t frame,
                            const AsMistCells *cells, AsError *error);

// Those of the last scan. They last until the next.
bool as_parts_canvas_depths(const AsDevice *device, AsPartsCanvas *canvas, const AsMistCells *cells,
                            AsPartDepths *depths, AsError *error);

// Brings picks of the wall alone up to date with the parts. `probes` has room for AS_MAX_PICKS.
bool as_pick_parts(AsSim *sim, const AsBuffer *probes, const AsLens *lens, const AsPickLine *line,
                   AsPick *picks, AsError *error);
