#include "sim/paths/cover/faces.h"

#include <stdlib.h>

#define PEELED_COSINE 0.82 // between a normal and the axis; beyond it, planes graze the surface
#define SPECK_SHARE 1e-3   // of the area, that the smallest pieces of a round may add up to
#define AXES_TRIED 180
#define MOST_ROUNDS 8

// In choosing an axis, beside cutting at one angle.
#define WORTH_OF_SQUARENESS 0.2
#define WORTH_OF_NARROWNESS 0.05 // it decides on flat faces

#define SETTLED 0 // in place of a piece's number: not wanted, or in a face by now
#define WAITING 1

// Spots that hang together.
typedef struct Piece {
    uint32_t *members;
    size_t count;
    double area;
    uint32_t number; // from 2
} Piece;

typedef struct Sorting {
    const Spots *spots;
    uint32_t *piece_of; // each spot's
    uint32_t *members;  // of this round's pieces
    Piece *pieces;
    Face face;
    double angle_deg;
} Sorting;

static void grow_piece(const Sorting *sorting, uint32_t seed, Piece *piece) {
    sorting->piece_of[seed] = piece->number;
    piece->members[piece->count++] = seed;
    for (size_t done = 0; done < piece->count; done++) {
        const uint32_t spot = piece->members[done];
        piece->area += sorting->spots->at[spot].area;
        for (uint32_t i = sorting->spots->starts[spot]; i < sorting->spots->starts[spot + 1]; i++) {
            const uint32_t next = sorting->spots->neighbours[i];
            if (sorting->piece_of[next] == WAITING) {
                sorting->piece_of[next] = piece->number;
                piece->members[piece->count++] = next;
            }
        }
    }
}

static int compare_pieces(const void *a, const void *b) {
    const Piece *first = a, *second = b;
    return first->area != second->area ? (first->area > second->area ? -1 : 1)
                                       : (int)first->number - (int)second->number;
}

// Of the spots that are waiting, largest first.
static size_t find_pieces(const Sorting *sorting) {
    size_t count = 0, members = 0;
    for (uint32_t spot = 0; spot < sorting->spots->count; spot++) {
        if (sorting->piece_of[spot] == WAITING) {
            Piece *piece = &sorting->pieces[count++];
            *piece =
                (Piece){.members = sorting->members + members, .number = WAITING + (uint32_t)count};
            grow_piece(sorting, spot, piece);
            members += piece->count;
        }
    }
    qsort(sorting->pieces, count, sizeof *sorting->pieces, compare_pieces);
    return count;
}

// The line that the normals lie closest to, by power iteration.
static AsVector main_normal(const Spots *spots, const Piece *piece) {
    AsVector rows[3] = {0};
    for (size_t i = 0; i < piece->count; i++) {
        const Spot *spot = &spots->at[piece->members[i]];
        for (int axis = 0; axis < 3; axis++) {
            const double weight = spot->area * as_vector_dot(spot->normal, as_axis(axis));
            rows[axis] = as_vector_mix(rows[axis], 1, spot->normal, weight);
        }
    }
    AsVector line =
        as_vector_mix(spots->at[piece->members[0]].normal, 1, (AsVector){1, 2, 3}, 0.01);
    for (int round = 0; round < 100; round++) {
        line =
            as_vector_unit(as_direction_in(&(AsBasis){{0}, rows[0], rows[1], rows[2]}, line), line);
    }
    return line;
}

// Low for an axis whose planes cut the whole piece at one angle, squarely, and are few.
static double cost_of_axis(const Spots *spots, const Piece *piece, AsVector axis) {
    double low = INFINITY, high = -INFINITY, mean = 0, mean_square = 0, peeled = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const Spot *spot = &spots->at[piece->members[i]];
        const double level = as_vector_dot(spot->place, axis);
        const double cosine = as_vector_dot(spot->normal, axis), share = spot->area / piece->area;
        low = level < low ? level : low;
        high = level > high ? level : high;
        mean += share * cosine;
        mean_square += share * cosine * cosine;
        peeled += fabs(cosine) > PEELED_COSINE ? share : 0;
    }
    return mean_square - (1 - WORTH_OF_SQUARENESS) * mean * mean + peeled * peeled +
           WORTH_OF_NARROWNESS * log(high - low + spots->pitch);
}

// It is square to the main normal, or else, as on a wide cone, is that normal.
static AsVector axis_for(const Sorting *sorting, const Piece *piece) {
    const AsVector normal = main_normal(sorting->spots, piece);
    const Tangents tangents = tangents_of(normal);
    Tangents best = {normal, tangents.first};
    double least = cost_of_axis(sorting->spots, piece, normal);
    for (int i = 0; i < AXES_TRIED; i++) {
        const AsVector axis = tangent_at(tangents, i * AS_PI / AXES_TRIED);
        const double cost = cost_of_axis(sorting->spots, piece, axis);
        best = cost < least ? (Tangents){axis, as_vector_cross(normal, axis)} : best;
        least = fmin(cost, least);
    }
    return tangent_at(best, sorting->angle_deg * AS_PI / 180);
}

static bool is_inner(const Sorting *sorting, uint32_t spot) {
    for (uint32_t i = sorting->spots->starts[spot]; i < sorting->spots->starts[spot + 1]; i++) {
        if (sorting->piece_of[sorting->spots->neighbours[i]] != sorting->piece_of[spot]) {
            return true;
        }
    }
    return false;
}

static int compare_levels(const void *a, const void *b) {
    const double first = ((const FaceSpot *)a)->level, second = ((const FaceSpot *)b)->level;
    return (first > second) - (first < second);
}

static void make_face(Sorting *sorting, const Piece *piece) {
    Face *face = &sorting->face;
    face->axis = axis_for(sorting, piece);
    face->count = 0;
    for (size_t i = 0; i < piece->count; i++) {
        const AsVector normal = sorting->spots->at[piece->members[i]].normal;
        if (fabs(as_vector_dot(normal, face->axis)) > PEELED_COSINE) {
            sorting->piece_of[piece->members[i]] = WAITING;
        }
    }
    for (const uint32_t *at = piece->members; at < piece->members + piece->count; at++) {
        const Spot spot = sorting->spots->at[*at];
        if (sorting->piece_of[*at] == piece->number) {
            face->spots[face->count++] =
                (FaceSpot){spot, as_vector_dot(spot.place, face->axis), is_inner(sorting, *at)};
        }
    }
    qsort(face->spots, face->count, sizeof *face->spots, compare_levels);
}

static bool visit_rounds(Sorting *sorting, double speck_area, FaceVisitor *visit, void *context) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t count = find_pieces(sorting);
        double left_out = 0;
        while (count > 0 && left_out + sorting->pieces[count - 1].area < speck_area) {
            left_out += sorting->pieces[--count].area;
        }
        for (size_t i = 0; i < count; i++) {
            make_face(sorting, &sorting->pieces[i]);
            if (sorting->face.count > 0 && !visit(context, &sorting->face)) {
                return false;
            }
        }
        for (size_t i = 0; i < sorting->spots->count; i++) {
            sorting->piece_of[i] = sorting->piece_of[i] == WAITING ? WAITING : SETTLED;
        }
    }
    return true;
}

bool faces_visit(const Spots *spots, const bool *wanted, double angle_deg, FaceVisitor *visit,
                 void *context) {
    const size_t count = spots->count + 1;
    Sorting sorting = {.spots = spots,
                       .piece_of = calloc(count, sizeof(uint32_t)),
                       .members = calloc(count, sizeof(uint32_t)),
                       .pieces = calloc(count, sizeof(Piece)),
                       .face = {.spots = calloc(count, sizeof(FaceSpot)), .pitch = spots->pitch},
                       .angle_deg = angle_deg};
    bool ok = sorting.piece_of && sorting.members && sorting.pieces && sorting.face.spots;
    double area = 0;
    for (size_t i = 0; ok && i < spots->count; i++) {
        sorting.piece_of[i] = wanted[i] ? WAITING : SETTLED;
        area += wanted[i] ? spots->at[i].area : 0;
    }
    ok = ok && visit_rounds(&sorting, SPECK_SHARE * area, visit, context);
    free(sorting.piece_of);
    free(sorting.members);
    free(sorting.pieces);
    free(sorting.face.spots);
    return ok;
}
