#include "sim/paths/cover/route.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/def/motion.h"

#define LEAD_STEPS 4    // straight on before and after a pass, in which the gun gets up to speed
#define RUN_UP_PIECES 4 // that are kept for the same purpose, of those that do not spray
#define LINK_STEP_RAD (10 * AS_PI / 180)
#define METRES_PER_RAD 0.1 // in choosing the next pass, a turn counts as a way this long

typedef struct Joining {
    Route *route;
    const Passes *passes;
    const Space *space;
    const Layout *layout;
    Corners way;
} Joining;

// A pass in one of its two senses.
typedef struct Run {
    size_t from, to;
} Run;

static bool add(Route *route, GunPose pose, size_t piece) {
    if (!AS_MAKE_ROOM(route->at, route->room, route->count + 1)) {
        return false;
    }
    // A fan has no front or back, so the tool need never turn over for it.
    if (route->count > 0) {
        const AsVector fan = pose.orientation.fan;
        const AsVector before = route->at[route->count - 1].pose.orientation.fan;
        pose.orientation.fan =
            as_vector_dot(fan, before) < 0 ? as_vector_sub((AsVector){0}, fan) : fan;
    }
    route->at[route->count++] = (Waypoint){.pose = pose, .piece = piece};
    return true;
}

// Along its axis, and as long as its angle in radians.
static AsVector turn_between(Orientation from, Orientation to) {
    return as_turn_between(quaternion_from_orientation(from, (Quaternion){0}),
                           quaternion_from_orientation(to, (Quaternion){0}));
}

static Orientation turned_by(Orientation from, AsVector turn, double share) {
    const Quaternion part =
        quaternion_about(as_vector_unit(turn, turn), share * as_vector_length(turn) * 180 / AS_PI);
    return (Orientation){quaternion_turn(part, from.aim), quaternion_turn(part, from.fan)};
}

// From the route's end to just before `to`, turning evenly on the way.
static bool add_link(Joining *joining, GunPose to, AsError *error) {
    const GunPose from = joining->route->at[joining->route->count - 1].pose;
    const Corners *way = &joining->way;
    if (!space_find_way(joining->space, from.nozzle, to.nozzle, &joining->way, error)) {
        return false;
    }
    const Orientation over = {to.orientation.aim, as_vector_sub((AsVector){0}, to.orientation.fan)};
    const AsVector to_over = turn_between(from.orientation, over);
    const AsVector to_same = turn_between(from.orientation, to.orientation);
    const AsVector turn = as_vector_length(to_over) < as_vector_length(to_same) ? to_over : to_same;
    double length = 1e-12, passed = 0;
    for (size_t i = 1; i < way->count; i++) {
        length += sqrt(squared_distance(way->at[i - 1], way->at[i]));
    }
    for (size_t i = 1; i < way->count; i++) {
        const double line = sqrt(squared_distance(way->at[i - 1], way->at[i])) + 1e-12;
        const int legs = (int)ceil(fmax(line / joining->layout->step / 2,
                                        line / length * as_vector_length(turn) / LINK_STEP_RAD));
        for (int leg = 1; leg <= legs - (i + 1 == way->count); leg++) {
            const double share = (double)leg / legs;
            const GunPose pose = {
                as_vector_mix(way->at[i - 1], 1 - share, way->at[i], share),
                turned_by(from.orientation, turn, (passed + share * line) / length)};
            if (!add(joining->route, pose, NO_PIECE)) {
                return as_fail(error, AS_FAILED, "out of memory");
            }
        }
        passed += line;
    }
    return true;
}

// The poses straight on from one end of a run, as far as there is room.
static int find_lead(const Joining *joining, Run run, GunPose lead[LEAD_STEPS]) {
    const GunPose *end = &joining->passes->poses[run.to];
    const GunPose *before = run.from < run.to ? end - 1 : end + 1;
    const AsVector heading =
        as_vector_unit(as_vector_sub(end->nozzle, before->nozzle), (AsVector){0});
    const double step =
        fmax(joining->layout->step, sqrt(squared_distance(end->nozzle, before->nozzle)));
    int count = 0;
    for (; count < LEAD_STEPS; count++) {
        lead[count] =
            (GunPose){as_vector_mix(end->nozzle, 1, heading, (count + 1) * step), end->orientation};
        if (!space_admits(joining->space, lead[count].nozzle) ||
            !space_is_free(joining->space, end->nozzle, lead[count].nozzle)) {
            break;
        }
    }
    return count;
}

static bool add_run(Joining *joining, Run run, AsError *error) {
    Route *route = joining->route;
    const GunPose *poses = joining->passes->poses;
    GunPose lead[LEAD_STEPS];
    int count = find_lead(joining, (Run){run.to, run.from}, lead);
    if (route->count > 0 &&
        !add_link(joining, count > 0 ? lead[count - 1] : poses[run.from], error)) {
        return false;
    }
    bool ok = true;
    while (ok && count > 0) {
        ok = add(route, lead[--count], NO_PIECE);
    }
    const bool is_forwards = run.from < run.to;
    for (size_t pose = run.from; ok && pose != run.to; pose = is_forwards ? pose + 1 : pose - 1) {
        ok = add(route, poses[pose], is_forwards ? pose : pose - 1);
    }
    ok = ok && add(route, poses[run.to], NO_PIECE);
    count = find_lead(joining, run, lead);
    for (int i = 0; ok && i < count; i++) {
        ok = add(route, lead[i], NO_PIECE);
    }
    return ok || as_fail(error, AS_FAILED, "out of memory");
}

// Takes the run that starts nearest to the route's end out of the list.
static Run take_nearest(const Joining *joining, Run *runs, size_t count) {
    const Route *route = joining->route;
    size_t best = 0;
    double least = INFINITY;
    const GunPose home = {.nozzle = joining->layout->home};
    const GunPose *end = route->count > 0 ? &route->at[route->count - 1].pose : &home;
    for (size_t i = 0; i < 2 * count; i++) {
        const GunPose *start = &joining->passes->poses[i % 2 ? runs[i / 2].to : runs[i / 2].from];
        const double cost =
            sqrt(squared_distance(end->nozzle, start->nozzle)) +
            METRES_PER_RAD * angle_between(end->orientation.aim, start->orientation.aim);
        best = cost < least ? i : best;
        least = fmin(cost, least);
    }
    const Run run = runs[best / 2];
    runs[best / 2] = runs[count - 1];
    return best % 2 ? (Run){run.to, run.from} : run;
}

bool route_join(Route *route, const Passes *passes, const double *dwells_s, const Space *space,
                const Layout *layout, AsError *error) {
    Run *runs = calloc(passes->count + 1, sizeof *runs);
    if (!runs) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    size_t count = 0;
    for (const Pass *pass = passes->at; pass < passes->at + passes->count; pass++) {
        Run run = {pass->first, pass->last};
        while (run.from < run.to && dwells_s[run.from] == 0) {
            run.from++;
        }
        while (run.from < run.to && dwells_s[run.to - 1] == 0) {
            run.to--;
        }
        runs[count] =
            (Run){run.from > pass->first + RUN_UP_PIECES ? run.from - RUN_UP_PIECES : pass->first,
                  run.to + RUN_UP_PIECES < pass->last ? run.to + RUN_UP_PIECES : pass->last};
        count += run.from < run.to;
    }
    route->count = 0;
    Joining joining = {route, passes, space, layout, {0}};
    bool ok = true;
    for (; ok && count > 0; count--) {
        ok = add_run(&joining, take_nearest(&joining, runs, count), error);
    }
    free(joining.way.at);
    free(runs);
    return ok;
}

static AsVector way_of(const Waypoint *leg) {
    return as_vector_sub(leg[1].pose.nozzle, leg->pose.nozzle);
}

double leg_length(const Waypoint *leg) {
    return fmax(as_vector_length(way_of(leg)), 1e-9);
}

static void slow_to(Waypoint *leg, double speed) {
    leg->duration_s = fmax(leg->duration_s, leg_length(leg) / speed);
}

static void slow_for_bend(Waypoint *leg, double acceleration) {
    const double chord = sqrt(squared_distance(as_vector_unit(way_of(leg), (AsVector){0}),
                                               as_vector_unit(way_of(leg + 1), (AsVector){0})));
    const double speed = sqrt(acceleration * (leg_length(leg) + leg_length(leg + 1)) / 2 / chord);
    slow_to(leg, speed);
    slow_to(leg + 1, speed);
}

// From the middle of one leg to the middle of its neighbour, both the way and the time must do for
// the gain in speed.
static void slow_beside(Waypoint *leg, const Waypoint *neighbour, double acceleration) {
    const double speed = leg_length(neighbour) / neighbour->duration_s;
    slow_to(leg, sqrt(speed * speed + acceleration * (leg_length(leg) + leg_length(neighbour))));
    const double at_row = speed + acceleration * neighbour->duration_s / 2;
    slow_to(leg, (at_row + sqrt(at_row * at_row + 2 * acceleration * leg_length(leg))) / 2);
}

void route_time(Route *route, const double *dwells_s, const MachineLimits *machine) {
    if (route->count < 2) {
        return;
    }
    Waypoint *first = route->at, *last = &route->at[route->count - 2];
    for (Waypoint *leg = first; leg <= last; leg++) {
        const double dwell_s = dwells_s && leg->piece != NO_PIECE ? dwells_s[leg->piece] : 0;
        const double turn_deg =
            as_vector_length(turn_between(leg->pose.orientation, leg[1].pose.orientation)) * 180 /
            AS_PI;
        leg->sprays = dwell_s > 0;
        leg->duration_s = fmax(fmax(dwell_s, turn_deg / machine->turn_deg_s), 1e-4);
        slow_to(leg, machine->speed);
    }
    for (Waypoint *leg = first; leg < last; leg++) {
        slow_for_bend(leg, SHARE_IN_BENDS * machine->acceleration);
    }
    const double along = SHARE_ALONG * machine->acceleration;
    slow_to(first, sqrt(along * leg_length(first) / 2)); // from rest, and to it
    slow_to(last, sqrt(along * leg_length(last) / 2));
    for (Waypoint *leg = first + 1; leg <= last; leg++) {
        slow_beside(leg, leg - 1, along);
    }
    for (Waypoint *leg = last; leg > first; leg--) {
        slow_beside(leg - 1, leg, along);
    }
}

double route_duration_s(const Route *route) {
    double duration_s = 0;
    for (size_t i = 0; i < route->count; i++) {
        duration_s += route->at[i].duration_s;
    }
    return duration_s;
}

double route_spraying_s(const Route *route) {
    double spraying_s = 0;
    for (size_t i = 0; i < route->count; i++) {
        spraying_s += route->at[i].sprays ? route->at[i].duration_s : 0;
    }
    return spraying_s;
}

bool route_give_to_can(const Route *route, const AsPaperDef *paper, AsCanDef *can, AsError *error) {
    AsPathRow *rows = calloc(route->count, sizeof *rows);
    double *rolls = calloc(route->count, sizeof *rolls);
    AsVector *fans = calloc(route->count, sizeof *fans);
    can->path = rows;
    can->path_roll_deg = rolls;
    const bool ok = rows && rolls && fans;
    double time_s = can->start_s;
    for (size_t i = 0; ok && i < route->count; i++) {
        const Waypoint *at = &route->at[i];
        rows[i] = (AsPathRow){time_s, at->pose.nozzle, at->pose.orientation.aim, at->sprays};
        fans[i] = at->pose.orientation.fan;
        time_s += at->duration_s;
    }
    if (ok) {
        rolls_from_fans(rows, route->count, paper, fans, FAN_ENDS_DIFFER, rolls);
        can->path_rows = route->count;
    }
    free(fans);
    return ok || as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
}
