// The passes that look at the parts, and what each is given. Places are in the model's frame.
#pragma once

#include "render/view.h"

typedef struct AsPartsLens {
    AsVec3 eye;
    AsVec3 to_column, to_row, to_depth; // an offset from the eye to column * depth, and so on
    AsRamp ray_x, ray_y, ray_z;         // a pixel's ray, for each metre of depth
    AsRamp wall_nearness;
    AsVec3 lamp;
    uint32_t shows_rest; // parts that move are in their pose at rest, and not that of this time
    double time_s;
} AsPartsLens;

// Finds what each pixel of `rect` shows of the parts.
typedef struct AsScanView {
    AsPartsView parts;
    AsPartsLens lens;
    AsRect rect;
    AsPartPixel *pixels; // of the whole picture
    float *mist_depths;  // for each cell of mist
    int width, mist_columns, grain;
} AsScanView;

// How deep the parts lie in the picture, for the host.
typedef struct AsPartDepths {
    const float *depths; // for each cell of mist, to be read inside `rect` only
    AsRect rect;
    int columns, grain;
} AsPartDepths;

// What lies under one place of the picture.
typedef struct AsProbe {
    AsVec3 point, normal, approach;
    float film_um;
    uint32_t swatch;
    int32_t part; // -1 on the wall
    int32_t hit;
} AsProbe;

// Probes `count` even steps along a line on the picture, the last at (column, row).
typedef struct AsProbeView {
    AsPartsView parts;
    AsPartsLens lens;
    const double *film_um;
    const uint32_t *swatches;
    AsProbe *probes;
    int count;
    float column, row, column_step, row_step;
    float reach;  // how far the approach must be clear
    float wall_z; // -INFINITY without a wall
} AsProbeView;

// Takes `per_part` cells from all over each part's film.
typedef struct AsSurveyView {
    const AsPart *parts;
    const double *film_um;
    float *samples;
    int part_count, per_part;
} AsSurveyView;

void as_scan_parts_portable(const AsScanView *view, int threads);
void as_scan_parts_avx2(const AsScanView *view, int threads);
void as_scan_parts_avx512(const AsScanView *view, int threads);

AS_KERNEL_LAUNCHER void as_launch_scan_parts(AsScanView view, void *stream);
AS_KERNEL_LAUNCHER void as_launch_probe_parts(AsProbeView view, void *stream);
AS_KERNEL_LAUNCHER void as_launch_survey_parts(AsSurveyView view, void *stream);
