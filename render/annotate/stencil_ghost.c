#include "render/annotate/stencil_ghost.h"

#include "render/lens.h"
#include "render/shading/wall.h"
#include "sim/def/stencil_place.h"

static const uint32_t card = 0xffb08a52, rim = 0xffffb030;

static AsRect bounds_of(const AsStencilPlace *place, const AsPaperView *paper, const AsLens *lens) {
    vec3s corners[4];
    for (int i = 0; i < 4; i++) {
        const double x = place->size[0] * (i & 1 ? 0.5 : -0.5);
        const double y = place->size[1] * (i & 2 ? 0.5 : -0.5);
        const double right = place->center[0] + place->cosine * x - place->sine * y;
        const double up = place->center[1] + place->sine * x + place->cosine * y;
        corners[i] = as_glm_step(
            as_glm_step(as_glm_of(paper->center), as_glm_of(paper->right), (float)right),
            as_glm_of(paper->up), (float)up);
    }
    return as_lens_bounds(lens, corners, 4);
}

// A share of the stencil's side, from 0 to 1, times the nearness: linear on the picture.
static AsRamp share_ramp(const AsWallView *wall, const AsStencilPlace *place, double per_right,
                         double per_up) {
    const float x = (float)per_right, y = (float)per_up;
    const float rest = (float)(0.5 - per_right * place->center[0] - per_up * place->center[1]);
    const AsRamp a = wall->x_over_depth, b = wall->y_over_depth, c = wall->nearness;
    return (AsRamp){x * a.per_column + y * b.per_column + rest * c.per_column,
                    x * a.per_row + y * b.per_row + rest * c.per_row,
                    x * a.at_corner + y * b.at_corner + rest * c.at_corner};
}

static uint32_t halfway(uint32_t a, uint32_t b) {
    return (a & b) + ((a ^ b) >> 1 & 0x7f7f7fU);
}

void stencil_ghost_draw(AsPicture picture, const AsCamera *camera, const AsSim *sim,
                        const AsPaperDef *paper) {
    const AsStencil stencil = paper->stencil;
    const AsStencilPlace place = as_stencil_place(paper);
    const AsPaperView view = as_sim_paper_view(sim);
    const AsLens lens = as_lens(camera, as_sim_origin(sim), picture.width, picture.height);
    const AsWallView wall = as_lens_wall(&lens, &view);
    const AsRamp across =
        share_ramp(&wall, &place, place.cosine / place.size[0], place.sine / place.size[0]);
    const AsRamp down =
        share_ramp(&wall, &place, place.sine / place.size[1], -place.cosine / place.size[1]);
    const float rim_u = 1.5f * hypotf(across.per_column, across.per_row);
    const float rim_v = 1.5f * hypotf(down.per_column, down.per_row);
    const AsRect rect = bounds_of(&place, &view, &lens);
    for (int row = rect.top; row < rect.bottom; row++) {
        uint32_t *pixels = picture.pixels + (size_t)row * (size_t)picture.width;
        for (int column = rect.left; column < rect.right; column++) {
            const float x = (float)column + 0.5f, y = (float)row + 0.5f;
            const float whole = as_ramp_at(wall.nearness, x, y);
            const float u = as_ramp_at(across, x, y), v = as_ramp_at(down, x, y);
            if (!(u > 0 && v > 0 && u < whole && v < whole)) {
                continue;
            }
            if (u <= rim_u || v <= rim_v || u >= whole - rim_u || v >= whole - rim_v) {
                pixels[column] = rim;
                continue;
            }
            const double depth = 1.0 / whole;
            const int at = (int)(v * depth * stencil.height) * stencil.width +
                           (int)(u * depth * stencil.width);
            pixels[column] = stencil.blocked[at] ? halfway(pixels[column], card) : pixels[column];
        }
    }
}
