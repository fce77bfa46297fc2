#include "sim/paths/path_job.h"

#include "sim/base/array.h"
#include "sim/base/error.h"

Waypoint waypoint_at(double time_s, AsVector position, bool trigger) {
    const AsVector none = {NAN, NAN, NAN};
    return (Waypoint){time_s, position, {none, none}, trigger, NAN, NAN};
}

static Waypoint placed(Waypoint point, const PathSettings *settings) {
    const Quaternion turn = quaternion_from_angles(settings->rotation_deg);
    const AsVector origin = isnan(settings->position.x) ? (AsVector){0} : settings->position;
    point.position = as_vector_mix(origin, 1, quaternion_turn(turn, point.position), 1);
    point.tool =
        (Orientation){quaternion_turn(turn, point.tool.aim), quaternion_turn(turn, point.tool.fan)};
    return point;
}

bool path_refuse_length(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "the path is over the limit of %d million rows",
                   AS_MAX_PATH_ROWS / 1000000);
}

bool path_job_add(PathJob *job, const Waypoint *point, AsError *error) {
    const size_t row = job->count;
    if (row == AS_MAX_PATH_ROWS) {
        return path_refuse_length(error);
    }
    if (!(point->time_s <= MAX_TIME_S)) {
        return as_fail(error, AS_BAD_INPUT, "the path goes on past the limit of %s s",
                       text_from_real(MAX_TIME_S).text);
    }
    const Waypoint at = path_is_placed(job->settings) ? placed(*point, job->settings) : *point;
    if (!AS_MAKE_ROOM(job->rows, job->row_room, row + 1) ||
        !(isnan(at.tool.fan.x) || AS_MAKE_ROOM(job->fans, job->fan_room, row + 1)) ||
        !(isnan(at.roll_deg) || AS_MAKE_ROOM(job->rolls_deg, job->roll_room, row + 1)) ||
        !(isnan(at.flow_g_s) || AS_MAKE_ROOM(job->flows_g_s, job->flow_room, row + 1))) {
        return as_fail(error, AS_BAD_INPUT, "the path does not fit in memory");
    }
    job->rows[job->count++] =
        (AsPathRow){at.time_s, at.position,
                    isnan(at.tool.aim.x) ? job->can->direction : at.tool.aim, at.trigger};
    if (job->fans) {
        job->fans[row] = at.tool.fan;
    }
    if (job->rolls_deg) {
        job->rolls_deg[row] = at.roll_deg;
    }
    if (job->flows_g_s) {
        job->flows_g_s[row] = at.flow_g_s;
    }
    return true;
}
