// A binary space partition: one mark splits the outline, and each side goes on with the marks that
// reach into it.
#include "sim/geometry/pieces.h"

#include "sim/base/random.h"

#include <math.h>

#define MOST_CORNERS 16
#define MOST_DEPTH 256 // marks are taken at random, so even millions go only some 60 deep

typedef struct Outline {
    AsFlatPoint corners[MOST_CORNERS];
    int count;
} Outline;

typedef struct Cutting {
    double slack;
    AsPieceVisitor *visit;
    void *context;
} Cutting;

// The distance to the left of the line, times the length from `from` to `to`.
static double leftness(AsFlatPoint from, AsFlatPoint to, AsFlatPoint point) {
    return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

static double distance(AsFlatPoint a, AsFlatPoint b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

// Whether some point lies more than `depth` to the left of the line.
static bool reaches_left(AsFlatPoint from, AsFlatPoint to, const AsFlatPoint *points, int count,
                         double depth) {
    const double least = depth * distance(from, to);
    for (int i = 0; i < count; i++) {
        if (leftness(from, to, points[i]) > least) {
            return true;
        }
    }
    return false;
}

// Convex shapes overlap unless an edge of one has all of the other outside it.
static bool enters_every_edge(const AsFlatPoint *shape, int corners, const AsFlatPoint *points,
                              int count, double depth) {
    for (int i = 0, before = corners - 1; i < corners; before = i++) {
        if (!reaches_left(shape[before], shape[i], points, count, depth)) {
            return false;
        }
    }
    return true;
}

bool as_mark_reaches(const AsMark *mark, const AsFlatPoint *outline, int count, double depth) {
    return enters_every_edge(outline, count, mark->corners, mark->count, depth) &&
           enters_every_edge(mark->corners, mark->count, outline, count, depth);
}

static void add_corner(Outline *outline, AsFlatPoint corner) {
    if (outline->count < MOST_CORNERS) {
        outline->corners[outline->count++] = corner;
    }
}

// Keeps what lies to the left of the line in `outline`, and returns the rest.
static Outline split(Outline *outline, AsFlatPoint from, AsFlatPoint to, double slack) {
    const Outline whole = *outline;
    Outline right = {.count = 0};
    if (!reaches_left(to, from, whole.corners, whole.count, slack)) {
        return right;
    }
    outline->count = 0;
    if (!reaches_left(from, to, whole.corners, whole.count, slack)) {
        return whole;
    }
    const double on_line = slack * distance(from, to);
    for (int i = 0; i < whole.count; i++) {
        const AsFlatPoint a = whole.corners[i], b = whole.corners[(i + 1) % whole.count];
        const double at_a = leftness(from, to, a), at_b = leftness(from, to, b);
        if (at_a >= -on_line) {
            add_corner(outline, a);
        }
        if (at_a <= on_line) {
            add_corner(&right, a);
        }
        if (fmin(at_a, at_b) < -on_line && fmax(at_a, at_b) > on_line) {
            const double share = at_a / (at_a - at_b);
            const AsFlatPoint crossing = {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
            add_corner(outline, crossing);
            add_corner(&right, crossing);
        }
    }
    return right;
}

static void swap(AsMark *a, AsMark *b) {
    const AsMark first = *a;
    *a = *b;
    *b = first;
}

// Moves the marks that reach into the outline to the front, and counts them.
static size_t select_marks(const Outline *outline, AsMark *marks, size_t count, double slack) {
    size_t selected = 0;
    for (size_t i = 0; i < count; i++) {
        if (as_mark_reaches(&marks[i], outline->corners, outline->count, slack)) {
            swap(&marks[selected++], &marks[i]);
        }
    }
    return selected;
}

static bool visit_fan(const Cutting *cutting, const Outline *outline) {
    bool goes_on = true;
    for (int i = 2; goes_on && i < outline->count; i++) {
        const AsFlatPoint corners[] = {outline->corners[0], outline->corners[i - 1],
                                       outline->corners[i]};
        goes_on = cutting->visit(cutting->context, corners);
    }
    return goes_on;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than MOST_DEPTH
static bool cut(const Cutting *cutting, Outline outline, AsMark *marks, size_t count, int depth) {
    count = outline.count >= 3 ? select_marks(&outline, marks, count, cutting->slack) : 0;
    if (count == 0 || depth == MOST_DEPTH) {
        return visit_fan(cutting, &outline);
    }
    if (outline.count > MOST_CORNERS - 3) { // each of a mark's edges may add a corner
        const int half = outline.count / 2;
        Outline rest = {.corners = {outline.corners[0]}, .count = 1};
        for (int i = half; i < outline.count; i++) {
            add_corner(&rest, outline.corners[i]);
        }
        outline.count = half + 1;
        return cut(cutting, outline, marks, count, depth + 1) &&
               cut(cutting, rest, marks, count, depth + 1);
    }
    swap(&marks[as_mix((uint32_t)count) % count], &marks[count - 1]);
    const AsMark mark = marks[count - 1];
    // What is left after the last edge lies under the mark.
    bool goes_on = true;
    for (int i = 0; goes_on && i < mark.count; i++) {
        const Outline beyond =
            split(&outline, mark.corners[i], mark.corners[(i + 1) % mark.count], cutting->slack);
        goes_on = cut(cutting, beyond, marks, count - 1, depth + 1);
    }
    return goes_on;
}

bool as_cut_into_pieces(const AsFlatPoint corners[3], AsMark *marks, size_t count, double slack,
                        AsPieceVisitor *visit, void *context) {
    const Outline outline = {{corners[0], corners[1], corners[2]}, 3};
    return cut(&(Cutting){slack, visit, context}, outline, marks, count, 0);
}
