#include "sim/cans/schedule.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/def/fan.h"
#include "sim/def/paper_basis.h"

// A row without flow is one with the trigger off.
static void share_flows(const AsCanDef *can, AsPathRow *rows, double *shares) {
    for (size_t i = 0; i < can->path_rows; i++) {
        shares[i] = can->path_flow_g_s[i] > 0 ? fmin(can->path_flow_g_s[i] / can->flow_g_s, 1) : 0;
        rows[i].trigger = rows[i].trigger && shares[i] > 0;
    }
}

bool as_schedule_create(AsSchedule *schedule, const AsSimDef *scene, const AsCanDef *can,
                        AsError *error) {
    const double clock_start_s = (double)scene->first_frame / AS_FRAMES_PER_SECOND;
    const AsBasis paper = as_paper_basis(&scene->paper);
    const AsPathRow still[] = {
        {can->steered ? 0 : can->start_s, can->position, can->direction, !can->steered},
        {INFINITY, can->position, can->direction, true}};
    const AsPathRow *given = can->path_rows ? can->path : still;
    const size_t still_rows = can->steered ? 1 : 2;
    const size_t count = can->path_rows ? can->path_rows : still_rows;
    // A single row gets a twin, so that there is always a leg.
    const size_t row_count = count > 1 ? count : 2;
    AsPathRow *rows = malloc(row_count * sizeof *rows);
    const bool rolls = can->path_rows > 0 && can->path_roll_deg;
    double *rolls_deg = rolls ? malloc(row_count * sizeof *rolls_deg) : NULL;
    const bool flows = can->path_rows > 0 && can->path_flow_g_s && scene->model == AS_MODEL_SPRAY;
    double *flow_shares = flows ? calloc(row_count, sizeof *flow_shares) : NULL;
    if (!rows || (rolls && !rolls_deg) || (flows && !flow_shares)) {
        free(flow_shares);
        free(rows);
        free(rolls_deg);
        return as_fail(error, AS_BAD_INPUT, "out of memory for a path of %zu rows", count);
    }
    for (size_t i = 0; i < row_count; i++) {
        if (rolls) {
            rolls_deg[i] = can->path_roll_deg[i < count ? i : 0];
        }
        rows[i] = given[i < count ? i : 0];
        rows[i].time_s -= clock_start_s;
        rows[i].direction = as_vector_unit(rows[i].direction, (AsVector){0, 0, -1});
    }
    if (flows) {
        share_flows(can, rows, flow_shares);
    }
    *schedule = (AsSchedule){
        .rows = rows,
        .row_count = row_count,
        .row_room = row_count,
        .roll_deg = can->roll_deg,
        .rolls_deg = rolls_deg,
        .flow_shares = flow_shares,
        .paper = paper,
        .rate = can->rate,
        .start_s = can->steered ? 0 : fmax(can->start_s - clock_start_s, 0),
        .stop_s = fmin(can->stop_s - clock_start_s, rows[row_count - 1].time_s),
    };
    as_schedule_rewind(schedule);
    return true;
}

void as_schedule_rewind(AsSchedule *schedule) {
    schedule->leg = 0;
    schedule->sprayed_s = 0;
    schedule->streamed = 0;
    schedule->fan_axis =
        as_fan_at_rest(as_direction_in(&schedule->paper, schedule->rows[0].direction));
}

void as_schedule_destroy(AsSchedule *schedule) {
    free(schedule->rows);
    free(schedule->rolls_deg);
    free(schedule->flow_shares);
}

double as_schedule_flow_share(const AsSchedule *schedule, size_t leg) {
    return schedule->flow_shares ? schedule->flow_shares[leg] : 1;
}

// Up to `until_s`, which must lie on the present leg or after it.
static double sprayed_with_leg(const AsSchedule *schedule, double until_s) {
    const AsPathRow *row = &schedule->rows[schedule->leg];
    const double begin = fmax(row->time_s, schedule->start_s);
    const double end = fmin(fmin(row[1].time_s, schedule->stop_s), until_s);
    const double share = as_schedule_flow_share(schedule, schedule->leg);
    return schedule->sprayed_s + (row->trigger ? share * fmax(end - begin, 0) : 0);
}

// Particle k is born after (k + 1/2) / rate seconds of spraying. That time is taken from the
// clock, not summed frame by frame, so no fraction of a particle is ever lost.
static uint64_t births_within(const AsSchedule *schedule, double sprayed_s) {
    return (uint64_t)fmin(sprayed_s * schedule->rate + 0.5, 0x1p63);
}

// Along the present leg, as far as this direction.
static AsVector carried_fan(const AsSchedule *schedule, AsVector direction) {
    const AsVector from = schedule->rows[schedule->leg].direction;
    return as_fan_carried(schedule->fan_axis, as_direction_in(&schedule->paper, from),
                          as_direction_in(&schedule->paper, direction));
}

AsVector as_schedule_fan_axis(const AsSchedule *schedule, AsPose pose) {
    return as_fan_rolled(carried_fan(schedule, pose.direction),
                         as_direction_in(&schedule->paper, pose.direction), pose.roll_deg);
}

bool as_schedule_next(AsSchedule *schedule, double until_s, AsBirths *births) {
    for (; schedule->leg + 1 < schedule->row_count; schedule->leg++) {
        const AsPathRow *row = &schedule->rows[schedule->leg];
        const double begin = fmax(row->time_s, schedule->start_s);
        const double end = fmin(fmin(row[1].time_s, schedule->stop_s), until_s);
        const double sprayed = sprayed_with_leg(schedule, until_s);
        const uint64_t due = births_within(schedule, sprayed);
        if (due > schedule->streamed) {
            const double first_sprayed = ((double)schedule->streamed + 0.5) / schedule->rate;
            const double share = as_schedule_flow_share(schedule, schedule->leg);
            *births = (AsBirths){
                .count = due - schedule->streamed,
                .first_s = fmin(begin + (first_sprayed - schedule->sprayed_s) / share, end),
                .interval_s = 1 / (schedule->rate * share),
                .leg = schedule->leg};
            schedule->streamed = due;
            return true;
        }
        if (row[1].time_s > until_s) {
            break;
        }
        schedule->sprayed_s = sprayed;
        schedule->fan_axis = carried_fan(schedule, row[1].direction);
    }
    return false;
}

bool as_schedule_append(AsSchedule *schedule, AsPathRow row, double now_s, AsError *error) {
    const size_t passed = schedule->leg > 0 ? schedule->leg - 1 : 0; // one leg always stays
    schedule->row_count -= passed;
    schedule->leg -= passed;
    memmove(schedule->rows, schedule->rows + passed, schedule->row_count * sizeof row);
    if (!AS_MAKE_ROOM(schedule->rows, schedule->row_room, schedule->row_count + 1)) {
        return as_fail(error, AS_FAILED, "out of memory for a path");
    }
    // Frames that are done cannot be sprayed any more.
    AsPathRow *last = &schedule->rows[schedule->row_count - 1];
    last->trigger = last->trigger && last->time_s >= now_s;
    row.direction = as_vector_unit(row.direction, (AsVector){0, 0, -1});
    schedule->rows[schedule->row_count++] = row;
    schedule->stop_s = row.time_s;
    return true;
}

double as_schedule_sprayed_s(const AsSchedule *schedule, double now_s) {
    return schedule->leg + 1 < schedule->row_count ? sprayed_with_leg(schedule, now_s)
                                                   : schedule->sprayed_s;
}

void as_schedule_halt(AsSchedule *schedule, double now_s, double sprayed_s) {
    const AsPose pose = as_schedule_pose(schedule, as_schedule_leg_at(schedule, now_s), now_s);
    schedule->fan_axis = carried_fan(schedule, pose.direction);
    schedule->rows[0] = (AsPathRow){now_s, pose.position, pose.direction, false};
    schedule->rows[1] = schedule->rows[0];
    schedule->row_count = 2;
    schedule->leg = 1;
    schedule->stop_s = now_s;
    schedule->sprayed_s = sprayed_s;
    schedule->streamed = births_within(schedule, sprayed_s);
}

void as_schedule_set_rate(AsSchedule *schedule, double rate, double now_s) {
    schedule->rate = rate;
    schedule->streamed = births_within(schedule, as_schedule_sprayed_s(schedule, now_s));
}

size_t as_schedule_leg_at(const AsSchedule *schedule, double time_s) {
    size_t leg = schedule->leg + 1 < schedule->row_count ? schedule->leg : schedule->row_count - 2;
    while (leg + 2 < schedule->row_count && schedule->rows[leg + 1].time_s <= time_s) {
        leg++;
    }
    return leg;
}

AsPose as_schedule_pose(const AsSchedule *schedule, size_t leg, double time_s) {
    const AsPathRow *from = &schedule->rows[leg];
    const AsPathRow *to = from + 1;
    double share = 1;
    if (time_s < to->time_s) {
        share = time_s > from->time_s ? (time_s - from->time_s) / (to->time_s - from->time_s) : 0;
    }
    const double *rolls = schedule->rolls_deg;
    return (AsPose){
        as_vector_mix(from->position, 1, as_vector_sub(to->position, from->position), share),
        as_vector_turn(from->direction, to->direction, share),
        rolls ? rolls[leg] + share * (rolls[leg + 1] - rolls[leg]) : schedule->roll_deg};
}

bool as_schedule_is_spraying(const AsSchedule *schedule, double time_s) {
    const AsPathRow *row = &schedule->rows[as_schedule_leg_at(schedule, time_s)];
    return schedule->rate > 0 && row->trigger && time_s >= fmax(row->time_s, schedule->start_s) &&
           time_s < schedule->stop_s;
}
