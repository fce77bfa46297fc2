// Every can's stream looks as it would alone, and alike at any rate and picture size: a particle
// hides an area in inverse proportion to its can's `abundance`. Weights must be whole numbers, so
// each layer has its own unit: its faintest particle weighs `reference_weight_of` at the camera's
// target.
#include "render/mist.h"

#include "render/shading/light.h"
#include "sim/base/color.h"

static const double opaque_thickness = 8.0;
static const double sprayed_area_per_s = 0.09; // m2; far more than real paint, so that it shows
static const double classic_paper_share = 0.2; // of the paper that one can's particles would hide
static const double few_particles = 200000;    // classic ones that are drawn as larger points
static const double smooth_rate = 1e7; // from here on a spray is drawn pixel by pixel at any size
static const double density_over_heat_map = 0.2;
static const float spray_self_shadow = 0.6f;

_Static_assert(AS_MIST_SCALE_STEPS == AS_MAX_MIST_LAYERS, "each step of a ramp has a layer");

// Spray needs the finer steps to fade out in; a dense classic cloud is summed in bytes.
static float reference_weight_of(const AsMistPlan *plan) {
    return plan->model == AS_MODEL_SPRAY ? 64.0f : 8.0f;
}

int as_mist_layers_needed(const AsSim *sim) {
    const int can_count = as_sim_info(sim).can_count;
    for (int can = 0; can < can_count; can++) {
        if (as_sim_can_state(sim, can).steered) {
            return AS_MAX_MIST_LAYERS;
        }
    }
    return as_palette_choose(&(AsPalette){0}, sim, &(AsHand){0}, AS_MAX_MIST_LAYERS).count;
}

// Lone particles keep their size in a higher picture, where single pixels would be lost. The
// thinnest stream decides.
static int grain_for(const AsSim *sim, int height) {
    const AsInfo info = as_sim_info(sim);
    double least = INFINITY;
    for (int can = 0; can < info.can_count; can++) {
        const double abundance = as_can_abundance(sim, can);
        least = abundance > 0 ? fmin(least, abundance) : least;
    }
    if (info.model == AS_MODEL_CLASSIC) {
        return least <= few_particles ? 1 + (height + 360) / 1080 : 1;
    }
    const bool smooth = least >= smooth_rate && isfinite(least);
    return height > AS_PLAIN_HEIGHT && !smooth ? (height + AS_PLAIN_HEIGHT / 4) / AS_PLAIN_HEIGHT
                                               : 1;
}

AsMistCells as_mist_cells(const AsSim *sim, int width, int height) {
    const int grain = grain_for(sim, height);
    return (AsMistCells){.columns = (width + grain - 1) / grain,
                         .rows = (height + grain - 1) / grain,
                         .grain = grain};
}

void as_mist_plan(AsMistPlan *plan, const AsSim *sim, const AsViewStyle *style, int room) {
    const AsInfo info = as_sim_info(sim);
    plan->model = info.model;
    plan->stream_count = info.can_count;
    for (int can = 0; can < info.can_count; can++) {
        const AsCanState state = as_sim_can_state(sim, can);
        plan->streams[can] = (AsStream){state.color, state.rate, as_can_abundance(sim, can)};
    }
    plan->coloring = style->coloring;
    plan->density =
        style->heat_map && style->coloring == AS_COLOR_BY_PAINT ? density_over_heat_map : 1;
    plan->palette = as_palette_choose(&plan->palette, sim, &style->hand, room);
}

// The optical thickness of one particle in one cell, at the camera's target.
static double thickness_of(const AsMistPlan *plan, double abundance) {
    return fmin(plan->stream_cells / fmax(abundance, 1), opaque_thickness);
}

// On a ramp, any can's particles may go to any layer.
static double least_thickness(const AsMistPlan *plan, int layer) {
    double most = 0;
    for (int i = 0; i < plan->palette.count; i++) {
        if (i == layer || plan->coloring != AS_COLOR_BY_PAINT) {
            most = fmax(most, plan->palette.shades[i].abundance);
        }
    }
    return thickness_of(plan, most);
}

// Of the can that sprays like this. Particles from before an edit have only their rate to go by.
static double abundance_of(const AsMistPlan *plan, AsColor color, double rate) {
    double least = INFINITY;
    for (const AsStream *stream = plan->streams; stream < plan->streams + plan->stream_count;
         stream++) {
        if (stream->rate == rate && as_color_same(stream->color, color)) {
            least = fmin(least, stream->abundance);
        }
    }
    return isfinite(least) ? least : rate * (plan->model == AS_MODEL_SPRAY ? 1 : AS_CLASSIC_STAY_S);
}

static AsMistStyle style_of(void *context, AsColor color, double rate) {
    const AsMistPlan *plan = context;
    const int layer =
        plan->coloring == AS_COLOR_BY_PAINT ? as_palette_nearest(&plan->palette, color) : 0;
    const double units =
        thickness_of(plan, abundance_of(plan, color, rate)) / least_thickness(plan, layer);
    return (AsMistStyle){layer, reference_weight_of(plan) * (float)units * plan->reference_depth *
                                    plan->reference_depth};
}

// The square metres that a stream hides: all its particles, or a second's worth of spray.
static double stream_area(const AsMistPlan *plan, const AsLens *lens, double paper_size) {
    // A paper that is small in the picture says nothing of the streams' size.
    const double view_height =
        (double)((float)lens->height * lens->target_depth / lens->focal_pixels);
    const double size = fmax(paper_size, 0.5 * view_height);
    return plan->model == AS_MODEL_SPRAY ? sprayed_area_per_s : classic_paper_share * size * size;
}

static AsMistRamp color_layers(const AsMistPlan *plan, AsMistCells *cells) {
    if (plan->coloring == AS_COLOR_BY_PAINT) {
        cells->layer_count = plan->palette.count;
        cells->self_shadow = plan->model == AS_MODEL_SPRAY ? spray_self_shadow : 0.0f;
        for (int layer = 0; layer < cells->layer_count; layer++) {
            // Droplets glint, which also lets black paint show against the dark.
            const AsVec3 paint = as_color_to_linear(plan->palette.shades[layer].color);
            cells->layers[layer].color = as_lerp(paint, as_grey(1.0f), 0.06f);
        }
        return (AsMistRamp){0};
    }
    const AsMistScale scale = as_mist_scale(plan->model, plan->coloring);
    cells->layer_count = AS_MIST_SCALE_STEPS;
    cells->self_shadow = 0.0f; // the colours must be the legend's
    for (int layer = 0; layer < cells->layer_count; layer++) {
        cells->layers[layer].color = as_color_to_linear(scale.colors[layer]);
    }
    return (AsMistRamp){plan->coloring, cells->layer_count, (float)scale.low, (float)scale.high};
}

AsMistView as_mist_view(AsMistPlan *plan, const AsLens *lens, float paper_size,
                        AsMistCells *cells) {
    const AsMistRamp ramp = color_layers(plan, cells);
    plan->reference_depth = lens->target_depth;
    const double cells_per_metre = lens->focal_pixels / (lens->target_depth * (float)cells->grain);
    plan->stream_cells = stream_area(plan, lens, paper_size) * cells_per_metre * cells_per_metre;
    for (int layer = 0; layer < cells->layer_count; layer++) {
        cells->layers[layer].thickness_per_unit =
            (float)(plan->density * least_thickness(plan, layer) / reference_weight_of(plan));
    }

    AsMistView view = {.near_depth = 0.01f * lens->target_depth,
                       .width = cells->columns,
                       .height = cells->rows,
                       .layers = cells->sums,
                       .style = style_of,
                       .context = plan,
                       .ramp = ramp};
    as_lens_to_cells(lens, cells->grain, view.to_pixel);
    return view;
}
