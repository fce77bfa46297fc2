#include "app/report/spec/viewpoints.h"

#include "sim/base/error.h"

#include <stdlib.h>

#define POINTS 8000
#define LEAST_GAIN 8     // points, for another view
#define LEAST_COSINE 0.4 // between a normal and the viewer, for the surface to be made out
#define CUT_WORTH 0.4    // against a view from outside, which is easier to read
#define SURVEY_PIXELS 256
#define CUT_CLEARANCE 2e-3 // of the part's diagonal, in front of the surface that a cut lays open
#define AXIS_VIEWS 6
#define MOST_CANDIDATES (8 + 2 * AXIS_VIEWS + 2 * MOST_VIEWPOINTS)

typedef struct Sample {
    AsVector at, normal;
    bool is_seen;
} Sample;

typedef struct Candidate {
    Viewpoint view;
    bool shows[POINTS];
} Candidate;

typedef struct Survey {
    const PartArea *area;
    const AsPartDef *mesh;
    double area_a_point, area_so_far;
    Sample points[POINTS];
    Candidate candidates[MOST_CANDIDATES];
    int point_count, candidate_count;
    double levels[POINTS];
} Survey;

Viewpoint viewpoint_at(int x, int y, int z) {
    return (Viewpoint){as_vector_unit((AsVector){0.85 * x, 0.7 * y, z}, as_axis(2)), INFINITY};
}

bool viewpoint_sketch(Viewpoint view, const Framing *framing, int width, int height, Sketch *sketch,
                      AsError *error) {
    const bool ok = sketch_create(sketch, framing, width, height, error);
    sketch->ceiling =
        sketch->pixels_per_metre * (view.cut - as_vector_dot(sketch->basis.origin, view.from));
    return ok;
}

// Each point lies at another place in its share of the area. At even steps they could all fall on
// one side of a sheet, whose facets take turns.
static void spread_points(void *context, const AsFacet *facet) {
    Survey *survey = context;
    if (!part_area_holds(survey->area, facet)) {
        return;
    }
    survey->area_so_far += facet->area_m2;
    for (int *count = &survey->point_count; *count < POINTS; ++*count) {
        const double golden = 0.6180339887498949 * *count;
        if ((*count + golden - floor(golden)) * survey->area_a_point > survey->area_so_far) {
            return;
        }
        survey->points[*count] = (Sample){facet_middle(facet), facet->normal, false};
    }
}

static bool faces(const Sample *point, AsVector from) {
    return as_vector_dot(point->normal, from) >= LEAST_COSINE;
}

static bool add_candidate(Survey *survey, Viewpoint view, AsError *error) {
    const AsVector low = survey->area->info.low, high = survey->area->info.high;
    Framing framing = framing_from(view.from);
    for (int i = 0; i < 8; i++) {
        framing_add(&framing, (AsVector){i & 1 ? high.x : low.x, i & 2 ? high.y : low.y,
                                         i & 4 ? high.z : low.z});
    }
    Sketch sketch;
    const bool ok = viewpoint_sketch(view, &framing, SURVEY_PIXELS, SURVEY_PIXELS, &sketch, error);
    if (ok) {
        sketch_mesh(&sketch, survey->mesh, (AsColor){0}, false);
        Candidate *candidate = &survey->candidates[survey->candidate_count++];
        candidate->view = view;
        for (int i = 0; i < survey->point_count; i++) {
            const Sample *point = &survey->points[i];
            candidate->shows[i] =
                faces(point, view.from) && sketch_shows(&sketch, sketch_place(&sketch, point->at));
        }
    }
    sketch_destroy(&sketch);
    return ok;
}

// From +x, +y, +z, -x, -y and -z.
static AsVector axis_view(int number) {
    return as_vector_mix(as_axis(number % 3), number < 3 ? 1 : -1, (AsVector){0}, 0);
}

// Of equally good views the first is taken, so those from above and in front come first.
static bool add_outside_views(Survey *survey, AsError *error) {
    bool ok = true;
    for (int i = 0; ok && i < 8; i++) {
        ok = add_candidate(survey, viewpoint_at(i & 1 ? -1 : 1, i & 4 ? -1 : 1, i & 2 ? -1 : 1),
                           error);
    }
    for (int i = 0; ok && i < AXIS_VIEWS; i++) {
        ok = add_candidate(survey, (Viewpoint){axis_view(i), INFINITY}, error);
    }
    return ok;
}

static bool add_middle_cuts(Survey *survey, AsError *error) {
    const AsVector middle =
        as_vector_mix(survey->area->info.low, 0.5, survey->area->info.high, 0.5);
    bool ok = true;
    for (int i = 0; ok && i < AXIS_VIEWS; i++) {
        const AsVector from = axis_view(i);
        ok = add_candidate(survey, (Viewpoint){from, as_vector_dot(middle, from)}, error);
    }
    return ok;
}

// How far along `from` each unseen point lies that faces that way. Returns their number.
static int list_levels(Survey *survey, AsVector from) {
    int count = 0;
    for (const Sample *point = survey->points; point < survey->points + survey->point_count;
         point++) {
        if (!point->is_seen && faces(point, from)) {
            survey->levels[count++] = as_vector_dot(point->at, from);
        }
    }
    return count;
}

static int compare_levels(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

// From the side that most unseen points face: one cut in front of them all, which suits a single
// hollow, and one in front of half of them, for hollows that lie behind each other.
static bool add_close_cuts(Survey *survey, AsError *error) {
    AsVector from = axis_view(0);
    for (int i = 1; i < AXIS_VIEWS; i++) {
        from = list_levels(survey, axis_view(i)) > list_levels(survey, from) ? axis_view(i) : from;
    }
    const int count = list_levels(survey, from);
    if (count < LEAST_GAIN) {
        return true;
    }
    qsort(survey->levels, (size_t)count, sizeof *survey->levels, compare_levels);
    const AsPartInfo *info = &survey->area->info;
    const double clearance = CUT_CLEARANCE * as_vector_length(as_vector_sub(info->high, info->low));
    return add_candidate(survey, (Viewpoint){from, survey->levels[count - 1] + clearance}, error) &&
           add_candidate(survey, (Viewpoint){from, survey->levels[count / 2] + clearance}, error);
}

// Surface counts for more the more squarely it is seen. 0 if the view adds too little.
static double worth_of(const Survey *survey, const Candidate *candidate) {
    int gain = 0;
    double worth = 0;
    for (int i = 0; i < survey->point_count; i++) {
        if (candidate->shows[i] && !survey->points[i].is_seen) {
            gain++;
            worth += as_vector_dot(survey->points[i].normal, candidate->view.from);
        }
    }
    return gain < LEAST_GAIN ? 0 : worth * (isinf(candidate->view.cut) ? 1 : CUT_WORTH);
}

// NULL if none is worth a picture.
static const Candidate *best_candidate(const Survey *survey) {
    const Candidate *best = NULL;
    double most = 0;
    for (int i = 0; i < survey->candidate_count; i++) {
        const double worth = worth_of(survey, &survey->candidates[i]);
        if (worth > 1.02 * most) { // less than that is the chance of where the points fell
            most = worth;
            best = &survey->candidates[i];
        }
    }
    return best;
}

static void take(Survey *survey, const Candidate *candidate, Viewpoints *chosen) {
    int seen = 0;
    for (int i = 0; i < survey->point_count; i++) {
        survey->points[i].is_seen = survey->points[i].is_seen || candidate->shows[i];
        seen += survey->points[i].is_seen;
    }
    chosen->seen = (double)seen / survey->point_count;
    int place = chosen->count++;
    for (; place > 0 && isinf(candidate->view.cut) && !isinf(chosen->views[place - 1].cut);
         place--) {
        chosen->views[place] = chosen->views[place - 1];
    }
    chosen->views[place] = candidate->view;
}

// The first view is from outside, even if it shows nothing that is measured.
static bool choose(Survey *survey, Viewpoints *chosen, AsError *error) {
    if (!add_outside_views(survey, error)) {
        return false;
    }
    const Candidate *best = best_candidate(survey);
    take(survey, best ? best : survey->candidates, chosen);
    bool ok = add_middle_cuts(survey, error);
    while (ok && chosen->count < MOST_VIEWPOINTS && (ok = add_close_cuts(survey, error)) &&
           (best = best_candidate(survey))) {
        take(survey, best, chosen);
    }
    return ok;
}

bool viewpoints_choose(const PartArea *area, const AsPartDef *mesh, double measured_m2,
                       Viewpoints *chosen, AsError *error) {
    *chosen = (Viewpoints){0};
    Survey *survey = calloc(1, sizeof *survey);
    if (!survey) {
        return as_fail(error, AS_FAILED, "out of memory");
    }
    survey->area = area;
    survey->mesh = mesh;
    survey->area_a_point = measured_m2 / POINTS;
    const bool ok = as_sim_part_facets(area->sim, area->part, spread_points, survey, error) &&
                    choose(survey, chosen, error);
    free(survey);
    return ok;
}
