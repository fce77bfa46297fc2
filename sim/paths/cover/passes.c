#include "sim/paths/cover/passes.h"

#include "sim/base/array.h"
#include "sim/paths/cover/levels.h"
#include "sim/paths/cover/tracks.h"

#define SMOOTHING_ROUNDS 12
#define STEP_RAD (10 * AS_PI / 180) // that the gun may turn from one pose to the next
#define JUMP_RAD (40 * AS_PI / 180) // from one target to the next, which breaks a pass

// A face is sprayed already if nearly all of some of its spots are: about head-on, from about the
// standoff, and by the middle of the pattern.
#define SPOTS_TRIED 64
#define SPRAYED_SHARE 0.9
#define SPRAYED_COSINE 0.64 // 50 degrees
#define SPRAYED_DEPTH 0.25  // of the standoff

typedef struct Laying {
    Passes *passes;
    size_t first_pose; // that is new
    const Layout *layout;
    const Aiming *aiming;
    const Face *face;
} Laying;

static bool has_aim(AsVector out) {
    return !as_vector_same(out, (AsVector){0});
}

static bool follow_on(AsVector out, AsVector next) {
    return has_aim(out) && has_aim(next) && angle_between(out, next) < JUMP_RAD;
}

// An aim that wobbles a little would swing the nozzle a long way.
static void smooth_aims(const Aiming *aiming, Track track, AsVector *outs) {
    for (int round = 0; round < SMOOTHING_ROUNDS; round++) {
        const AsVector first = track.is_loop ? outs[0] : (AsVector){0};
        AsVector before = track.is_loop ? outs[track.count - 1] : (AsVector){0};
        for (size_t i = 0; i < track.count; i++) {
            const AsVector own = outs[i], after = i + 1 < track.count ? outs[i + 1] : first;
            const AsVector mean =
                as_vector_unit(as_vector_mix(as_vector_mix(before, 1, after, 1), 1, own, 2), own);
            if (has_aim(before) && has_aim(own) && has_aim(after) &&
                aim_is_usable(aiming, &track.targets[i], mean)) {
                outs[i] = mean;
            }
            before = own;
        }
    }
}

// The pose goes on with the last pass if it may, and a free line leads there.
static bool add_pose(const Laying *laying, GunPose pose, bool *goes_on) {
    Passes *passes = laying->passes;
    const Space *space = &laying->aiming->space;
    if (!AS_MAKE_ROOM(passes->poses, passes->pose_room, passes->pose_count + 1) ||
        !AS_MAKE_ROOM(passes->at, passes->room, passes->count + 1)) {
        return false;
    }
    const bool is_admitted = space_admits(space, pose.nozzle);
    if (is_admitted) {
        const size_t number = passes->pose_count++;
        if (!*goes_on || !space_is_free(space, passes->poses[number - 1].nozzle, pose.nozzle)) {
            passes->at[passes->count++].first = number;
        }
        passes->poses[number] = pose;
        passes->at[passes->count - 1].last = number;
    }
    *goes_on = is_admitted;
    return true;
}

static AsVector heading_at(Track track, size_t i) {
    const size_t count = track.count;
    const size_t before = track.is_loop || i > 0 ? (i + count - 1) % count : i;
    const size_t after = track.is_loop || i + 1 < count ? (i + 1) % count : i;
    return as_vector_unit(as_vector_sub(track.targets[after].place, track.targets[before].place),
                          as_axis(0));
}

// From target `i` to the next, in steps.
static double stride_of(const Laying *laying, Track track, const AsVector *outs, size_t i) {
    const size_t next = (i + 1) % track.count;
    const double distance =
        sqrt(squared_distance(track.targets[i].place, track.targets[next].place));
    const double bend = angle_between(heading_at(track, i), heading_at(track, next));
    return fmax(distance / laying->layout->step,
                fmax(angle_between(outs[i], outs[next]), bend) / STEP_RAD);
}

static GunPose pose_between(const Laying *laying, Track track, const AsVector *outs, size_t i,
                            double share) {
    const size_t next = (i + 1) % track.count;
    const AimPoint *from = &track.targets[i], *to = &track.targets[next];
    const AsVector out = as_vector_turn(outs[i], outs[next], share);
    const AsVector place = as_vector_mix(from->place, 1 - share, to->place, share);
    const AsVector heading =
        as_vector_mix(heading_at(track, i), 1 - share, heading_at(track, next), share);
    return (GunPose){as_vector_mix(place, 1, out, laying->aiming->standoff),
                     {as_vector_sub((AsVector){0}, out),
                      as_vector_unit(as_vector_cross(out, heading), tangents_of(out).first)}};
}

// Even poses from target `first` to `last`, which on a loop may be the first again.
static bool add_stretch(const Laying *laying, Track track, const AsVector *outs, size_t first,
                        size_t last) {
    double length = 0;
    for (size_t i = first; i < last; i++) {
        length += stride_of(laying, track, outs, i);
    }
    const int pieces = (int)ceil(length);
    bool ok = true, goes_on = false;
    double passed = 0;
    size_t i = first;
    for (int pose = 0; ok && pieces > 0 && pose <= pieces; pose++) {
        const double along = length * pose / pieces;
        for (; i + 1 < last && passed + stride_of(laying, track, outs, i) < along; i++) {
            passed += stride_of(laying, track, outs, i);
        }
        const double share = fmin((along - passed) / stride_of(laying, track, outs, i), 1);
        ok = add_pose(laying, pose_between(laying, track, outs, i, share), &goes_on);
    }
    return ok;
}

static bool add_track(void *context, Track track) {
    const Laying *laying = context;
    AsVector *outs = calloc(track.count, sizeof *outs); // towards the nozzle; zero if there is none
    if (!outs) {
        return false;
    }
    AsVector out = {0};
    for (size_t i = 0; i < track.count; i++) {
        outs[i] = aim_choose(laying->aiming, &track.targets[i], &out) ? out : (AsVector){0};
    }
    smooth_aims(laying->aiming, track, outs);
    bool ok = true;
    const size_t end = track.is_loop ? track.count : track.count - 1;
    for (size_t first = 0, last = 0; ok && first < end; first = ++last) {
        while (last < end && follow_on(outs[last], outs[(last + 1) % track.count])) {
            last++;
        }
        ok = add_stretch(laying, track, outs, first, last);
    }
    free(outs);
    return ok;
}

static bool add_level(void *context, double level) {
    const Laying *laying = context;
    return tracks_visit(laying->face, level, laying->layout, laying->aiming, add_track, context);
}

static bool sprays(const Laying *laying, const GunPose *pose, const Spot *spot) {
    const Aiming *aiming = laying->aiming;
    const AsVector aim = pose->orientation.aim, fan = pose->orientation.fan;
    const AsVector offset = as_vector_sub(spot->place, gun_target(pose, aiming->standoff));
    return -as_vector_dot(aim, spot->normal) > SPRAYED_COSINE &&
           fabs(as_vector_dot(offset, aim)) < SPRAYED_DEPTH * aiming->standoff &&
           fabs(as_vector_dot(offset, fan)) < 0.6 * laying->layout->spacing &&
           fabs(as_vector_dot(offset, as_vector_cross(aim, fan))) < laying->layout->step &&
           as_sim_is_in_sight(aiming->space.sim, pose->nozzle,
                              as_vector_mix(spot->place, 1, spot->normal, aiming->lift));
}

static bool is_sprayed_already(const Laying *laying, const Face *face) {
    const Passes *passes = laying->passes;
    const size_t tried = face->count < SPOTS_TRIED ? face->count : SPOTS_TRIED;
    size_t sprayed = 0;
    for (size_t i = 0; i < tried; i++) {
        const Spot *spot = &face->spots[i * face->count / tried].spot;
        size_t pose = laying->first_pose;
        while (pose < passes->pose_count && !sprays(laying, &passes->poses[pose], spot)) {
            pose++;
        }
        sprayed += pose < passes->pose_count;
    }
    return (double)sprayed >= SPRAYED_SHARE * (double)tried;
}

static bool add_face(void *context, const Face *face) {
    Laying *laying = context;
    laying->face = face;
    return is_sprayed_already(laying, face) ||
           levels_visit(face, laying->layout, add_level, laying);
}

bool passes_lay(Passes *passes, const Spots *spots, const bool *wanted, const Layout *layout,
                const Aiming *aiming) {
    Laying laying = {passes, passes->pose_count, layout, aiming, NULL};
    return faces_visit(spots, wanted, layout->angle_deg, add_face, &laying);
}

void passes_free(Passes *passes) {
    free(passes->poses);
    free(passes->at);
}
