#include "sim/paths/orientation.h"

#include "sim/def/fan.h"
#include "sim/def/paper_basis.h"

static const AsVector forwards = {0, 0, -1};

// The fan before its roll, in the paper's axes, as the engine's schedule works it out.
static Orientation carried_to(const AsPathRow *rows, size_t row, const AsBasis *paper,
                              Orientation before) {
    const AsVector aim = as_direction_in(paper, as_vector_unit(rows[row].direction, forwards));
    return (Orientation){aim, row == 0 ? as_fan_at_rest(aim)
                                       : as_fan_carried(before.fan, before.aim, aim)};
}

void rolls_from_fans(const AsPathRow *rows, size_t count, const AsPaperDef *paper,
                     const AsVector *fans, FanEnds ends, double *rolls_deg) {
    const AsBasis basis = as_paper_basis(paper);
    Orientation carried = {0};
    double roll_deg = 0;
    for (size_t row = 0; row < count; row++) {
        carried = carried_to(rows, row, &basis, carried);
        const AsVector wanted = as_direction_in(&basis, fans[row]);
        const double sine = as_vector_dot(wanted, as_vector_cross(carried.fan, carried.aim));
        const double cosine = as_vector_dot(wanted, carried.fan);
        if (hypot(sine, cosine) > 1e-9 * as_vector_length(wanted)) {
            roll_deg += remainder(atan2(sine, cosine) * 180 / M_PI - roll_deg, ends);
        }
        rolls_deg[row] = roll_deg;
    }
}

void fans_of_path(const AsCanDef *can, const AsPaperDef *paper, AsVector *fans) {
    const AsBasis basis = as_paper_basis(paper);
    Orientation carried = {0};
    for (size_t row = 0; row < can->path_rows; row++) {
        carried = carried_to(can->path, row, &basis, carried);
        const double roll_deg = can->path_roll_deg ? can->path_roll_deg[row] : can->roll_deg;
        const AsVector fan = as_fan_rolled(carried.fan, carried.aim, roll_deg);
        fans[row] = as_vector_mix(as_vector_mix(basis.x, fan.x, basis.y, fan.y), 1, basis.z, fan.z);
    }
}

static double quaternion_dot(Quaternion a, Quaternion b) {
    return a.w * b.w + a.x * b.x + a.y * b.y + a.z * b.z;
}

Quaternion quaternion_about(AsVector unit_axis, double angle_deg) {
    const double sine = sin(angle_deg * M_PI / 360);
    return (Quaternion){cos(angle_deg * M_PI / 360), sine * unit_axis.x, sine * unit_axis.y,
                        sine * unit_axis.z};
}

// `second` acts after `first`.
static Quaternion followed_by(Quaternion first, Quaternion second) {
    const AsVector a = {second.x, second.y, second.z}, b = {first.x, first.y, first.z};
    const AsVector axis =
        as_vector_mix(as_vector_mix(a, first.w, b, second.w), 1, as_vector_cross(a, b), 1);
    return (Quaternion){first.w * second.w - as_vector_dot(a, b), axis.x, axis.y, axis.z};
}

Quaternion quaternion_from_angles(AsVector deg) {
    return followed_by(
        followed_by(quaternion_about(as_axis(0), deg.x), quaternion_about(as_axis(1), deg.y)),
        quaternion_about(as_axis(2), deg.z));
}

AsVector quaternion_turn(Quaternion turn, AsVector v) {
    const AsVector axis = {turn.x, turn.y, turn.z};
    const AsVector across = as_vector_cross(axis, v);
    const AsVector change = as_vector_mix(across, turn.w, as_vector_cross(axis, across), 1);
    return as_vector_mix(v, 1, change, 2 / quaternion_dot(turn, turn));
}

Orientation orientation_from_quaternion(Quaternion turn) {
    return (Orientation){quaternion_turn(turn, as_axis(2)), quaternion_turn(turn, as_axis(1))};
}

// Each candidate is the answer times one of its own components, so the longest is the most exact.
Quaternion quaternion_from_orientation(Orientation orientation, Quaternion before) {
    const AsVector z = as_vector_unit(orientation.aim, forwards);
    const AsVector x = as_vector_unit(as_vector_cross(orientation.fan, z), as_axis(0));
    const AsVector y = as_vector_cross(z, x);
    const Quaternion candidates[] = {{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                                     {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                                     {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                                     {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
    Quaternion best = candidates[0];
    for (int i = 1; i < 4; i++) {
        if (quaternion_dot(candidates[i], candidates[i]) > quaternion_dot(best, best)) {
            best = candidates[i];
        }
    }
    const double scale =
        (quaternion_dot(best, before) < 0 ? -1 : 1) / sqrt(quaternion_dot(best, best));
    return (Quaternion){scale * best.w, scale * best.x, scale * best.y, scale * best.z};
}
