#include "sim/def/resolution.h"

#include "sim/def/paper_basis.h"

#define USUAL_COLUMNS 1024
#define MOST_TEXELS 0x1p26 // about 6 GB

// With fewer texels across it, a spot reads wider and thinner than it is.
#define LEAST_TEXELS_ACROSS_SPOT 5
#define TEXELS_ACROSS_SPOT 8 // once the paper is made finer

#define LEAST_SPREAD 0.1   // a spot's width over its distance; turbulence widens any cone to this
#define GRAZING_COSINE 0.2 // an aim that is flatter than this says little about where paint lands
#define HAND_SPOT_M 0.012  // a skinny cap, held close

// A spot that is narrower than `finest` is past what the limits allow, and counts as none.
static double spot_width(const AsBasis *paper, const AsCanDef *can, AsVector position,
                         AsVector direction, double finest) {
    const double cosine = -as_vector_dot(as_vector_unit(direction, paper->z), paper->z);
    const double distance = as_point_in(paper, position).z / fmax(cosine, GRAZING_COSINE);
    const double width = distance * fmax(2 * tan(can->cone_deg * AS_PI / 360), LEAST_SPREAD);
    return width >= finest ? width : INFINITY;
}

// Along a path the width is a mean, weighted by time and by how fast the film grows: as
// 1 / width². So close passes count most, but a moment's dip does not decide.
static double spot_of(const AsBasis *paper, const AsCanDef *can, double finest) {
    if (can->path_rows == 0) {
        return spot_width(paper, can, can->position, can->direction, finest);
    }
    double weights = 0, sum = 0;
    for (const AsPathRow *row = can->path; row + 1 < can->path + can->path_rows; row++) {
        for (int end = 0; end < 2 && row->trigger; end++) {
            const double width =
                spot_width(paper, can, row[end].position, row[end].direction, finest);
            const double weight = (row[1].time_s - row[0].time_s) / (width * width);
            weights += weight;
            sum += isfinite(width) ? weight * width : 0;
        }
    }
    return weights > 0 ? sum / weights : INFINITY;
}

// A scene without a can is there to be painted by hand.
static double narrowest_spot(const AsSimDef *def, double finest) {
    const AsBasis paper = as_paper_basis(&def->paper);
    double narrowest = def->can_count == 0 && HAND_SPOT_M >= finest ? HAND_SPOT_M : INFINITY;
    for (int can = 0; can < def->can_count; can++) {
        narrowest = fmin(narrowest, spot_of(&paper, &def->cans[can], finest));
    }
    return narrowest;
}

double as_narrowest_spot(const AsSimDef *def) {
    return narrowest_spot(def, def->paper.width / AS_MAX_RESOLUTION);
}

int as_resolution_for(const AsSimDef *def) {
    const AsPaperDef *paper = &def->paper;
    if (paper->resolution != AS_AUTO) {
        return paper->resolution;
    }
    const double aspect = paper->width / paper->height;
    const double most =
        floor(fmin(AS_MAX_RESOLUTION * fmin(aspect, 1), sqrt(MOST_TEXELS * aspect)));
    double columns = USUAL_COLUMNS;
    // A need that the limits cannot meet is passed over: more texels would only take memory.
    if (def->model == AS_MODEL_SPRAY && paper->enabled) {
        const double finest = LEAST_TEXELS_ACROSS_SPOT * paper->width / most;
        const double spots_across = paper->width / narrowest_spot(def, finest);
        if (LEAST_TEXELS_ACROSS_SPOT * spots_across > columns) {
            columns = TEXELS_ACROSS_SPOT * spots_across;
        }
        const double for_gauge = paper->width / paper->largest_texel * (1 - 1e-12);
        columns = for_gauge <= most ? fmax(columns, for_gauge) : columns;
    }
    return (int)fmax(fmin(2 * ceil(columns / 2), most), 1); // even, to keep the middle on an edge
}
