#include "sim/paths/cover/tracks.h"

#include "sim/base/array.h"

#define ALIKE_COSINE 0.5   // other spots are round a corner, or on the other side of a sheet
#define ON_THE_FACE 1.2    // pitches from the nearest spot
#define BLUR_SPACINGS 0.25 // normals are averaged over this, as the spray ignores smaller bumps

#define SMOOTHING_ROUNDS 3

typedef struct Slice {
    const FaceSpot *spots; // those that a spray on the plane can reach
    size_t count;
    bool *is_tracked; // for each of them
    AsVector axis;
    double level, pitch, blur, stride;
    const Layout *layout;
    const Aiming *aiming;
    AimPoint *targets; // of all its tracks so far
    size_t target_count, target_room;
} Slice;

static bool is_alike(AsVector a, AsVector b) {
    return as_vector_dot(a, b) > ALIKE_COSINE;
}

static const FaceSpot *nearest_spot(const Slice *slice, const AimPoint *guess) {
    const FaceSpot *nearest = NULL;
    double least = INFINITY;
    for (const FaceSpot *at = slice->spots; at < slice->spots + slice->count; at++) {
        const double distance2 = squared_distance(at->spot.place, guess->place);
        if (distance2 < least && is_alike(at->spot.normal, guess->normal)) {
            least = distance2;
            nearest = at;
        }
    }
    return nearest;
}

static AsVector blurred_normal(const Slice *slice, const AimPoint *guess, const Spot *nearest) {
    const double least = squared_distance(nearest->place, guess->place);
    const double per_distance2 = 0.5 / (slice->blur * slice->blur);
    AsVector sum = {0};
    for (const FaceSpot *at = slice->spots; at < slice->spots + slice->count; at++) {
        const double fall =
            (squared_distance(at->spot.place, guess->place) - least) * per_distance2;
        if (fall < 5 && is_alike(at->spot.normal, guess->normal)) {
            sum = as_vector_mix(sum, 1, at->spot.normal, at->spot.area * exp(-fall));
        }
    }
    return as_vector_unit(sum, nearest->normal);
}

// The nearest place that lies both on the slice's plane and on a tangent plane.
static AsVector on_both_planes(const Slice *slice, AsVector place, AsVector origin,
                               AsVector normal) {
    const double short_of_level = slice->level - as_vector_dot(place, slice->axis);
    const double depth = as_vector_dot(as_vector_sub(origin, place), normal);
    const double cosine = as_vector_dot(normal, slice->axis);
    const double sine2 = fmax(1 - cosine * cosine, 0.1);
    return as_vector_mix(place, 1,
                         as_vector_mix(slice->axis, short_of_level - cosine * depth, normal,
                                       depth - cosine * short_of_level),
                         1 / sine2);
}

static AsVector heading_of(const Slice *slice, const AimPoint *target) {
    return as_vector_unit(as_vector_cross(slice->axis, target->normal), (AsVector){0});
}

// Notes the spots in the spray's pattern as tracked. False if there are none.
static bool spray_reaches_face(const Slice *slice, const AimPoint *target) {
    const AsVector heading = heading_of(slice, target);
    const AsVector across = as_vector_cross(heading, target->normal);
    const double half_wide = slice->layout->wide / 2 + slice->pitch;
    const double half_narrow = slice->layout->narrow / 2 + slice->pitch;
    bool reaches = false;
    for (size_t i = 0; i < slice->count; i++) {
        const Spot *spot = &slice->spots[i].spot;
        const AsVector offset = as_vector_sub(spot->place, target->place);
        const AsVector scaled = {as_vector_dot(offset, heading) / half_narrow,
                                 as_vector_dot(offset, across) / half_wide,
                                 as_vector_dot(offset, target->normal) / half_wide};
        if (as_vector_dot(scaled, scaled) < 1 && is_alike(spot->normal, target->normal)) {
            reaches = slice->is_tracked[i] = true;
        }
    }
    return reaches;
}

// Turns a guess into a target. False where the track ends.
static bool settle(const Slice *slice, AimPoint *target) {
    const FaceSpot *nearest = nearest_spot(slice, target);
    if (!nearest) {
        return false;
    }
    const Spot *spot = &nearest->spot;
    const double lift = slice->aiming->lift;
    target->normal = blurred_normal(slice, target, spot);
    target->place = on_both_planes(slice, target->place, spot->place, target->normal);
    target->seen = as_vector_mix(spot->place, 1, spot->normal, lift);
    const bool is_on_face =
        squared_distance(target->place, spot->place) <= pow(ON_THE_FACE * slice->pitch, 2);
    // In an inside corner there is no room to run past the edge.
    const bool may_overrun =
        !nearest->is_inner &&
        as_sim_is_in_sight(slice->aiming->space.sim, target->seen,
                           as_vector_mix(target->place, 1, target->normal, lift));
    return (is_on_face || may_overrun) && spray_reaches_face(slice, target);
}

// The number of an earlier target at this place, or -1.
static ptrdiff_t target_met(const Slice *slice, const AimPoint *target, size_t ignored) {
    for (size_t i = 0; i + ignored < slice->target_count; i++) {
        const AimPoint *earlier = &slice->targets[i];
        if (squared_distance(earlier->place, target->place) < pow(0.75 * slice->stride, 2) &&
            is_alike(earlier->normal, target->normal)) {
            return (ptrdiff_t)i;
        }
    }
    return -1;
}

static bool add_target(Slice *slice, AimPoint target) {
    if (!AS_MAKE_ROOM(slice->targets, slice->target_room, slice->target_count + 1)) {
        return false;
    }
    slice->targets[slice->target_count++] = target;
    return true;
}

// Goes on from the last target, with the heading or against it, until the track ends or meets one.
static bool walk(Slice *slice, double sense, ptrdiff_t *met) {
    for (*met = -1;;) {
        const AimPoint from = slice->targets[slice->target_count - 1];
        const AsVector heading = as_vector_mix(heading_of(slice, &from), sense, from.place, 0);
        AimPoint next = {.place = as_vector_mix(from.place, 1, heading, slice->stride),
                         .normal = from.normal};
        if (!settle(slice, &next) ||
            as_vector_dot(as_vector_sub(next.place, from.place), heading) < slice->stride / 4) {
            return true;
        }
        *met = target_met(slice, &next, 2);
        if (*met >= 0) {
            return true;
        }
        if (!add_target(slice, next)) {
            return false;
        }
    }
}

static void reverse(AimPoint *targets, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        const AimPoint kept = targets[i];
        targets[i] = targets[count - 1 - i];
        targets[count - 1 - i] = kept;
    }
}

// Places zigzag a little as the nearest spot changes.
static Track smoothed(Track track) {
    AimPoint *at = track.targets;
    const size_t end = track.is_loop ? track.count : track.count - 1;
    for (int round = 0; track.count > 2 && round < SMOOTHING_ROUNDS; round++) {
        const AsVector first = at[0].place;
        AsVector before = track.is_loop ? at[track.count - 1].place : first;
        for (size_t i = track.is_loop ? 0 : 1; i < end; i++) {
            const AsVector own = at[i].place, after = i + 1 < track.count ? at[i + 1].place : first;
            at[i].place = as_vector_mix(as_vector_mix(before, 1, after, 1), 0.25, own, 0.5);
            before = own;
        }
    }
    return track;
}

static bool track_from(Slice *slice, const Spot *seed, TrackVisitor *visit, void *context) {
    AimPoint start = {.place = on_both_planes(slice, seed->place, seed->place, seed->normal),
                      .normal = seed->normal};
    if (!settle(slice, &start) || target_met(slice, &start, 0) >= 0) {
        for (size_t i = 0; i < slice->count; i++) { // its neighbours would fare no better
            const Spot *spot = &slice->spots[i].spot;
            slice->is_tracked[i] |=
                is_alike(spot->normal, seed->normal) &&
                squared_distance(spot->place, seed->place) < pow(slice->blur, 2);
        }
        return true;
    }
    const size_t first = slice->target_count;
    ptrdiff_t met = -1;
    if (!add_target(slice, start) || !walk(slice, 1, &met)) {
        return false;
    }
    const bool is_loop = met == (ptrdiff_t)first;
    reverse(slice->targets + first, slice->target_count - first);
    return (is_loop || walk(slice, -1, &met)) &&
           visit(context,
                 smoothed((Track){slice->targets + first, slice->target_count - first, is_loop}));
}

bool tracks_visit(const Face *face, double level, const Layout *layout, const Aiming *aiming,
                  TrackVisitor *visit, void *context) {
    Slice slice = {.spots = face->spots,
                   .axis = face->axis,
                   .level = level,
                   .pitch = face->pitch,
                   .blur = fmax(BLUR_SPACINGS * fmin(layout->spacing, layout->wide), face->pitch),
                   .stride = layout->step / 2,
                   .layout = layout,
                   .aiming = aiming};
    const double reach = layout->wide / 2 + 2 * face->pitch;
    for (size_t i = 0; i < face->count && face->spots[i].level <= level + reach; i++) {
        slice.spots += face->spots[i].level < level - reach;
        slice.count += face->spots[i].level >= level - reach;
    }
    slice.is_tracked = calloc(slice.count + 1, sizeof *slice.is_tracked);
    bool ok = slice.is_tracked != NULL;
    // Tracks start on the plane if they can, and otherwise beside the face.
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; ok && i < slice.count; i++) {
            const bool is_on_plane = fabs(slice.spots[i].level - level) <= face->pitch;
            if (!slice.is_tracked[i] && (is_on_plane || round == 1)) {
                ok = track_from(&slice, &slice.spots[i].spot, visit, context);
            }
        }
    }
    free(slice.is_tracked);
    free(slice.targets);
    return ok;
}
