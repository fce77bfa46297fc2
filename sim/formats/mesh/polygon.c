// Ear clipping. An ear is a convex corner whose triangle holds no other corner, even on its edge.
// Cutting one off can only make its two neighbours ears, so only they are tried again.
#include "sim/formats/mesh/polygon.h"

#include "sim/base/vector.h"

#include <stdlib.h>

#define ROUNDING 1e-12 // of the polygon's area

typedef struct Point {
    double x, y;
} Point;

typedef struct Corner {
    Point at;
    uint32_t vertex;
    struct Corner *before, *after; // `after` is NULL once it is cut off
    uint32_t turn;                 // its latest place in the queue; earlier ones are passed over
} Corner;

// A polygon that crosses itself runs out of ears, and then less will do.
typedef enum Demand {
    AN_EAR,
    A_CONVEX_CORNER,
    ANY_CORNER
} Demand;

typedef struct Polygon {
    Corner *corners;
    uint32_t count, left;
    double noise;   // twice an area that counts as none
    Corner **dents; // corners that were not convex at first, by x: only these can spoil an ear
    uint32_t dent_count;
    Corner **queue; // with room for 3 * count
    uint32_t queued;
} Polygon;

// Twice the triangle's area, if it is anticlockwise.
static double leftness(Point a, Point b, Point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool is_same(Point a, Point b) {
    return a.x == b.x && a.y == b.y;
}

static int by_x(const void *a, const void *b) {
    const double first = (*(Corner *const *)a)->at.x, second = (*(Corner *const *)b)->at.x;
    return (first > second) - (first < second);
}

// In the plane where the polygon is largest, and runs anticlockwise.
static void flatten(Polygon *polygon, const AsVector *vertices) {
    Corner *corners = polygon->corners, *end = corners + polygon->count;
    const AsVector origin = vertices[corners->vertex];
    AsVector normal = {0};
    for (const Corner *corner = corners; corner < end; corner++) {
        const AsVector piece =
            as_vector_cross(as_vector_sub(vertices[corner->vertex], origin),
                            as_vector_sub(vertices[corner->after->vertex], origin));
        normal = as_vector_mix(normal, 1, piece, 1);
    }
    polygon->noise = ROUNDING * as_vector_length(normal);
    normal = as_vector_unit(normal, as_axis(2));
    const AsVector x =
        as_vector_unit(as_vector_cross(as_axis(fabs(normal.y) < 0.7), normal), as_axis(0));
    const AsVector y = as_vector_cross(normal, x);
    for (Corner *corner = corners; corner < end; corner++) {
        const AsVector offset = as_vector_sub(vertices[corner->vertex], origin);
        corner->at = (Point){as_vector_dot(offset, x), as_vector_dot(offset, y)};
    }
    for (Corner *corner = corners; corner < end; corner++) {
        if (leftness(corner->before->at, corner->at, corner->after->at) <= polygon->noise) {
            polygon->dents[polygon->dent_count++] = corner;
        }
    }
    qsort((void *)polygon->dents, polygon->dent_count, sizeof(Corner *), by_x);
}

static uint32_t first_dent_from(const Polygon *polygon, double x) {
    uint32_t low = 0, high = polygon->dent_count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (polygon->dents[middle]->at.x < x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool holds_a_corner(const Polygon *polygon, Point a, Point b, Point c) {
    const double margin = sqrt(polygon->noise), least = -polygon->noise;
    const double last_x = fmax(a.x, fmax(b.x, c.x)) + margin;
    for (uint32_t i = first_dent_from(polygon, fmin(a.x, fmin(b.x, c.x)) - margin);
         i < polygon->dent_count && polygon->dents[i]->at.x <= last_x; i++) {
        const Point at = polygon->dents[i]->at;
        if (polygon->dents[i]->after && leftness(c, a, at) >= least &&
            leftness(a, b, at) >= least && leftness(b, c, at) >= least && !is_same(at, a) &&
            !is_same(at, b) && !is_same(at, c)) {
            return true;
        }
    }
    return false;
}

// Where the outline stands still or doubles back, there is no area to lose.
static bool is_spike(const Polygon *polygon, const Corner *corner) {
    const Point a = corner->before->at, b = corner->at, c = corner->after->at;
    return fabs(leftness(a, b, c)) <= polygon->noise &&
           (a.x - b.x) * (c.x - b.x) + (a.y - b.y) * (c.y - b.y) >= 0;
}

static bool can_be_cut(const Polygon *polygon, const Corner *corner, Demand demand) {
    const Point a = corner->before->at, b = corner->at, c = corner->after->at;
    return demand == ANY_CORNER || polygon->left == 3 ||
           (leftness(a, b, c) > polygon->noise &&
            (demand == A_CONVEX_CORNER || !holds_a_corner(polygon, a, b, c)));
}

static void enqueue(Polygon *polygon, Corner *corner) {
    corner->turn = polygon->queued;
    polygon->queue[polygon->queued++] = corner;
}

// Fills `triangles` from its start. Returns a corner that is left.
static Corner *cut_off(Polygon *polygon, Corner *corner, uint32_t (*triangles)[3]) {
    Corner *before = corner->before, *after = corner->after;
    uint32_t *triangle = triangles[polygon->count - polygon->left--];
    triangle[0] = before->vertex;
    triangle[1] = corner->vertex;
    triangle[2] = after->vertex;
    before->after = after;
    after->before = before;
    corner->after = NULL;
    return before;
}

// A spike goes at once: left in, its two sides would hide that an ear lies across it.
static Corner *cut_spikes(Polygon *polygon, Corner *corner, uint32_t (*triangles)[3]) {
    while (polygon->left > 2 && (is_spike(polygon, corner) || is_spike(polygon, corner->after))) {
        corner = cut_off(polygon, is_spike(polygon, corner) ? corner : corner->after, triangles);
    }
    return corner;
}

// Neighbours go to the back of the queue, so that the triangles do not form a fan of slivers.
static void cut_all(Polygon *polygon, Demand demand, uint32_t (*triangles)[3]) {
    polygon->queued = 0;
    for (uint32_t i = 1; i <= polygon->count; i++) {
        Corner *corner = &polygon->corners[i % polygon->count];
        if (corner->after && is_spike(polygon, corner)) {
            cut_spikes(polygon, corner, triangles);
        }
        enqueue(polygon, corner);
    }
    for (uint32_t turn = 0; turn < polygon->queued && polygon->left > 2; turn++) {
        Corner *corner = polygon->queue[turn];
        if (corner->after && corner->turn == turn && can_be_cut(polygon, corner, demand)) {
            Corner *left = cut_spikes(polygon, cut_off(polygon, corner, triangles), triangles);
            enqueue(polygon, left->after);
            enqueue(polygon, left);
        }
    }
}

bool polygon_triangulate(const AsVector *vertices, uint32_t (*fan)[3], uint32_t corners) {
    Corner **lists = (Corner **)calloc(4 * (size_t)corners, sizeof(Corner *));
    Polygon polygon = {
        .corners = calloc(corners, sizeof(Corner)), .count = corners, .left = corners};
    const bool ok = lists && polygon.corners;
    if (ok) {
        polygon.dents = lists;
        polygon.queue = lists + corners;
        for (uint32_t i = 0; i < corners; i++) {
            polygon.corners[i] = (Corner){.vertex = i < 2 ? fan[0][i] : fan[i - 2][2],
                                          .before = &polygon.corners[(i + corners - 1) % corners],
                                          .after = &polygon.corners[(i + 1) % corners]};
        }
        flatten(&polygon, vertices);
    }
    for (Demand demand = AN_EAR; ok && polygon.left > 2;) {
        const uint32_t before = polygon.left;
        cut_all(&polygon, demand, fan);
        demand = polygon.left < before ? demand : demand + 1;
    }
    free((void *)lists);
    free(polygon.corners);
    return ok;
}
