// When a can's particles are born, and in what pose. Times count from the first frame.
//
// All of a can's parcels carry the same paint. Where its path lowers the flow, they are born less
// often, so a second at half the peak flow counts as half a second of spraying.
#pragma once

#include "sim/base/vector.h"

typedef struct AsPose {
    AsVector position, direction;
    double roll_deg;
} AsPose;

typedef struct AsSchedule {
    AsPathRow *rows; // a can without a path has two, at one pose
    size_t row_count, row_room;
    double roll_deg;
    double *rolls_deg;   // for each row of a fixed path, in place of roll_deg; may be NULL
    double *flow_shares; // of the peak, for each row of a fixed path; may be NULL
    AsBasis paper;       // a fan is placed by the paper's axes
    double rate;
    double start_s, stop_s;

    size_t leg;        // from rows[leg] to rows[leg + 1]
    AsVector fan_axis; // at the start of that leg, before its roll
    double sprayed_s;  // on the legs before it
    uint64_t streamed; // particles born or refused so far
} AsSchedule;

// Evenly timed births on one leg.
typedef struct AsBirths {
    uint64_t count;
    double first_s, interval_s;
    size_t leg;
} AsBirths;

// The can's flow_g_s must be its peak flow.
bool as_schedule_create(AsSchedule *schedule, const AsSimDef *scene, const AsCanDef *can,
                        AsError *error);
void as_schedule_rewind(AsSchedule *schedule); // to its first row
void as_schedule_destroy(AsSchedule *schedule);

// Hands out the next births up to `until_s`; false when there are no more.
bool as_schedule_next(AsSchedule *schedule, double until_s, AsBirths *births);

// For a steered can: adds a row, with its time counted from the first frame.
bool as_schedule_append(AsSchedule *schedule, AsPathRow row, double now_s, AsError *error);

// How long the can has sprayed, at the time up to which births were handed out.
double as_schedule_sprayed_s(const AsSchedule *schedule, double now_s);

// Ends the path here, as if the can had sprayed for `sprayed_s`.
void as_schedule_halt(AsSchedule *schedule, double now_s, double sprayed_s);
void as_schedule_set_rate(AsSchedule *schedule, double rate, double now_s);

double as_schedule_flow_share(const AsSchedule *schedule, size_t leg);
size_t as_schedule_leg_at(const AsSchedule *schedule, double time_s);
AsPose as_schedule_pose(const AsSchedule *schedule, size_t leg, double time_s);
// In the paper's axes, for a pose on the leg of the latest births.
AsVector as_schedule_fan_axis(const AsSchedule *schedule, AsPose pose);
bool as_schedule_is_spraying(const AsSchedule *schedule, double time_s);
