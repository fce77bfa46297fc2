#include "sim/scene/can/move.h"

#include "sim/base/vector.h"

AsPathRow move_row_at(const Move *move, double time_s) {
    const AsPathRow *from = &move->from, *to = &move->to;
    if (time_s >= to->time_s) {
        return (AsPathRow){time_s, to->position, to->direction, to->trigger};
    }
    const double share = (time_s - from->time_s) / (to->time_s - from->time_s);
    return (AsPathRow){time_s, as_vector_mix(from->position, 1 - share, to->position, share),
                       as_vector_turn(from->direction, to->direction, share), to->trigger};
}

bool move_is_over(const Move *move, double now_s) {
    return !move->to.trigger && now_s > move->to.time_s;
}

bool move_follow(const Move *move, AsSim *sim, int can, AsError *error) {
    const double frame = (double)as_sim_info(sim).frame;
    const double now_s = frame / AS_FRAMES_PER_SECOND, next_s = (frame + 1) / AS_FRAMES_PER_SECOND;
    if (move_is_over(move, now_s)) {
        return true;
    }
    const bool arrives = move->to.time_s > now_s && move->to.time_s < next_s;
    const AsPathRow rows[] = {move_row_at(move, now_s),
                              arrives ? move->to : move_row_at(move, next_s),
                              move_row_at(move, next_s)};
    return as_sim_steer(sim, can, rows, arrives ? 3 : 2, error);
}
