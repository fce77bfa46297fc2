// as_run_steer: checks an order, and makes it the can's move.
#include "app/run/run.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/def/check.h"
#include "sim/io/c_locale.h"
#include "sim/study/chosen_can.h"

static AsPathRow present_pose(const AsRun *run, int can) {
    if (run->live.cans[can].is_steered) {
        return move_row_at(&run->live.cans[can].move, run_time_s(run));
    }
    const AsCanState state = as_sim_can_state(run->sim, can);
    return (AsPathRow){run_time_s(run), state.position, state.direction, false};
}

static bool check_move(const AsRun *run, int can, const Move *move, AsError *error) {
    const char *fault = move->to.time_s >= move->from.time_s
                            ? as_fault_in_row(&run->scene->def, &move->to, &move->from)
                            : "a move takes 0 seconds or more";
    return !fault || as_fail(error, AS_BAD_INPUT, "cannot steer can %s: %s",
                             run->scene->cans[can].name, fault);
}

bool as_run_steer(AsRun *run, const char *can_name, const AsMove *order, AsError *error) {
    IN_C_LOCALE;
    const int can = can_named(run->scene, can_name, error);
    if (can == AS_NO_CAN) {
        return false;
    }
    const AsPathRow from = present_pose(run, can);
    const double frames =
        order->seconds ? *order->seconds * AS_FRAMES_PER_SECOND : run->live.cans[can].is_steered;
    Move move = {from,
                 {((double)run_frames(run) + frames) / AS_FRAMES_PER_SECOND,
                  order->position ? *order->position : from.position,
                  order->direction ? *order->direction : from.direction, order->sprays}};
    if (!check_move(run, can, &move, error)) {
        return false;
    }
    move.to.direction = as_vector_unit(move.to.direction, from.direction);
    return live_scene_steer(&run->live, run->sim, can, move, error);
}
