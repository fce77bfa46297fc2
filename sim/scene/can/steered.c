#include "sim/scene/can/steered.h"

bool steering_follow(const LiveScene *live, AsSim *sim, AsError *error) {
    bool ok = true;
    for (int i = 0; ok && i < live->scene.def.can_count; i++) {
        ok = !live->cans[i].is_steered || move_follow(&live->cans[i].move, sim, i, error);
    }
    return ok;
}

bool steering_is_over(const LiveScene *live, double now_s) {
    bool is_over = true;
    for (const LiveCan *can = live->cans; can < live->cans + live->scene.def.can_count; can++) {
        is_over = is_over && (!can->is_steered || move_is_over(&can->move, now_s));
    }
    return is_over;
}

const char *steering_sprayer(const LiveScene *live) {
    for (const LiveCan *can = live->cans; can < live->cans + live->scene.def.can_count; can++) {
        if (can->is_steered && can->move.to.trigger) {
            return can->name;
        }
    }
    return NULL;
}
