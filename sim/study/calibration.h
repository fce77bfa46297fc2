// Fits a can's cone and Dv50 to measurements, and judges the fit.
#pragma once

#include "sim/scene.h"
#include "sim/study/least_squares.h"
#include "sim/study/measurements.h"

// One standard deviation of a careful measurement.
#define WIDTH_ERROR 0.05 // of the width
#define EFFICIENCY_ERROR 0.02

enum {
    FIT_CONE,
    FIT_DV50
};

typedef enum Finding {
    FINDING_DECIDED,
    FINDING_UNCERTAIN,  // its standard error is too large
    FINDING_AT_BOUND,   // of the search
    FINDING_UNMEASURED, // kept as it was: no row has the measurement that decides it
    FINDING_UNUSED,     // kept as it was: the can's sizes come from elsewhere
} Finding;

typedef struct FittedSetting {
    double value;
    double error; // standard, as a share of the value
    Finding finding;
} FittedSetting;

typedef struct Calibration {
    FittedSetting settings[FIT_PARAMETERS];
    Measurement model[MAX_MEASUREMENT_ROWS]; // what the fitted can gives for each row
    double chi_square, chi_square_limit;     // above the limit, the fit is poor
    int spare_measurements;                  // beyond one for each fitted setting
    bool is_checked; // by a spare measurement, a second distance and an efficiency
    bool is_calibrated;
} Calibration;

bool calibration_fit(const AsSimDef *scene, int can, const Measurements *measurements,
                     AsTaskProgress progress, Calibration *calibration, AsError *error);

bool calibration_is_poor(const Calibration *calibration);

int calibration_parcels(const AsCanDef *can); // in one of the last trials
double calibration_round(double value);       // to the digits that are printed
