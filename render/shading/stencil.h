// The stencil: a sheet of card on the paper, whose cut edges cast a narrow shadow.
#pragma once

#include "render/shading/wall.h"

// A quad's four bytes of the stencil in one word, lowest first.
AS_INLINE uint32_t as_stencil_corners(const AsPaperView *paper, int first) {
    const uint8_t *upper = paper->stencil + first;
    const uint8_t *lower = upper + as_quad_below(paper);
    const int right = as_quad_right(paper);
    return (uint32_t)upper[0] | (uint32_t)upper[right] << 8 | (uint32_t)lower[0] << 16 |
           (uint32_t)lower[right] << 24;
}

AS_INLINE float as_stencil_share(uint32_t corners, float across, float down) {
    return as_blend_corners(corners & 0xffU ? 1.0f : 0.0f, corners & 0xff00U ? 1.0f : 0.0f,
                            corners & 0xff0000U ? 1.0f : 0.0f, corners & 0xff000000U ? 1.0f : 0.0f,
                            across, down);
}

// The place on the sheet whose shadow falls on a point.
AS_INLINE AsWallPoint as_stencil_caster(const AsPaperView *paper, AsWallPoint point) {
    const float size = as_max(paper->width, paper->height);
    point.x -= 0.001f * size;
    point.y += 0.0018f * size;
    return point;
}

// The card's cells, as the texels of a paper whose metre is one cell.
AS_INLINE AsPaperView as_card_view(const AsPaperView *paper) {
    AsPaperView card = *paper;
    card.width = card.height = AS_CARD_SIDE;
    card.columns = card.rows = AS_CARD_SIDE;
    card.texel_size = 1.0f;
    card.swatches += paper->card.first_cell;
    return card;
}

AS_INLINE AsWallPoint as_point_on_card(const AsCard *card, AsWallPoint point) {
    const float column = as_along_card(card->to_column, point.x, point.y);
    point.y = 0.5f * AS_CARD_SIDE - as_along_card(card->to_row, point.x, point.y);
    point.x = column - 0.5f * AS_CARD_SIDE;
    return point;
}

// `masked` and `shaded` are the stencil's shares at the point and at its caster. The cut is one
// pixel soft however large the texels are. The card is in shade, so that its holes show through
// any paint. On the heat map, card would pass for a thickness.
AS_INLINE AsVec3 as_sheet_over(const AsFrameView *view, AsWallPoint point, float masked,
                               float shaded, AsVec3 paint, AsVec3 behind) {
    const float pixel = as_max(point.pixel_width, point.pixel_height);
    const float sharpness = as_max(view->paper.texel_size * as_reciprocal(pixel + 1e-12f), 1.0f);
    const float cover = as_saturate(0.5f + (masked - 0.5f) * sharpness);
    const AsVec3 card = as_choose(view->heat_per_um > 0.0f, as_grey(0.2f), paint);
    const AsVec3 sheet = as_lerp(as_scale(card, 0.85f - 0.2f * shaded), behind, 0.06f);
    const AsVec3 color = as_lerp(as_scale(behind, 1.0f - 0.55f * shaded), sheet, cover);
    return as_lerp(behind, color, as_paper_coverage(&view->paper, point));
}

AS_INLINE float as_stencil_at(const AsPaperView *paper, AsWallPoint point) {
    const AsTexelQuad quad = as_texel_quad(paper, point);
    return as_stencil_share(as_stencil_corners(paper, quad.first), quad.across, quad.down);
}

AS_INLINE AsVec3 as_stencil_over(const AsFrameView *view, AsWallPoint point, AsVec3 behind) {
    const AsPaperView *paper = &view->paper;
    const AsPaperView card = as_card_view(paper);
    return as_sheet_over(view, point, as_stencil_at(paper, point),
                         as_stencil_at(paper, as_stencil_caster(paper, point)),
                         as_shade_paper(&card, as_point_on_card(&paper->card, point)), behind);
}
