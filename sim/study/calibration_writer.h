// A calibration in words: comments for people, then a section for the config.
#pragma once

#include "sim/scene/state.h"
#include "sim/study/calibration.h"

// Why the can does not count as calibrated, and what to do about it. Nothing if it does.
void calibration_list_doubts(const Calibration *calibration, const AsCanDef *can, Warnings *doubts);

void calibration_write(const Calibration *calibration, const Measurements *measurements,
                       const Warnings *doubts, FILE *stream);

// The keys that the can was given, with the fitted ones replaced.
void calibration_write_section(const Calibration *calibration, const AsScene *scene, int can,
                               FILE *stream);

// Pieces of those, which the fit to a brush profile shares.
void calibration_write_comparison(double measured, double model, int decimals, FILE *stream);
void calibration_write_doubts(const Warnings *doubts, FILE *stream);

// The section's header and its given keys, but for `calibrated` and those listed, with spaces
// between.
void calibration_write_kept_keys(const AsScene *scene, int can, const char *fitted, FILE *stream);
