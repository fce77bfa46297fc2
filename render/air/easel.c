#include "render/air/easel.h"

#include "render/lens.h"
#include "render/shading/can.h"

static bool has_mark(AsRect rect, AsMark mark) {
    return mark.column >= (float)rect.left && mark.column < (float)rect.right &&
           mark.row >= (float)rect.top && mark.row < (float)rect.bottom;
}

static bool is_behind_a_can(const AsEasel *easel, AsMark mark) {
    for (const AsCanSprite *can = easel->cans; can < easel->cans + easel->can_count; can++) {
        if (has_mark(can->rect, mark) && as_hides_air(can) &&
            (as_enter_body(can, mark.column, mark.row) * mark.nearness < 1 ||
             ((has_mark(can->head, mark) || has_mark(can->foot, mark)) &&
              as_enter_ends(can, mark.column, mark.row) * mark.nearness < 1))) {
            return true;
        }
    }
    return false;
}

AsMark as_mark_at(const AsEasel *easel, AsVec3 place) {
    float scaled[3];
    for (int i = 0; i < 3; i++) {
        const float *row = easel->to_pixel[i];
        scaled[i] = as_dot(as_vec3(row[0], row[1], row[2]), place) + row[3];
    }
    const float nearness = scaled[2] > 0.01f * easel->lens->target_depth ? 1 / scaled[2] : 0;
    AsMark mark = {scaled[0] * nearness, scaled[1] * nearness, nearness};
    mark.nearness = is_behind_a_can(easel, mark) ? 0 : nearness;
    return mark;
}

float as_easel_line_width(const AsEasel *easel) {
    return as_max((float)easel->picture.height / AS_PLAIN_HEIGHT, 1);
}

// The first pixel whose middle is at or past `place`, from 0 to `count`.
static int pixel_from(float place, int count) {
    return (int)as_clamp(place + 0.5f, 0, (float)count);
}

static float part_depth(const AsPartDepths *parts, int column, int row) {
    if (!as_rects_overlap(parts->rect, (AsRect){column, row, column + 1, row + 1})) {
        return INFINITY;
    }
    return parts->grain == 1 // which spares two divisions
               ? parts->depths[row * parts->columns + column]
               : parts->depths[row / parts->grain * parts->columns + column / parts->grain];
}

static void dab(const AsEasel *easel, int column, int row, float nearness, AsInk ink) {
    if (part_depth(&easel->parts, column, row) * nearness >= 1) {
        uint32_t *pixel = &easel->picture.pixels[(ptrdiff_t)row * easel->picture.width + column];
        *pixel = as_inked(*pixel, ink.color, ink.cover);
    }
}

static AsMark transposed(AsMark mark) {
    return (AsMark){mark.row, mark.column, mark.nearness};
}

// Goes a pixel at a time along the line's longer side, so lines that join share no pixel. Across
// it, each pixel gets the share that the line covers.
void as_easel_line(const AsEasel *easel, AsMark from, AsMark to, float width, AsInk ink) {
    const bool is_steep = fabsf(to.row - from.row) > fabsf(to.column - from.column);
    const AsMark a = is_steep ? transposed(from) : from, b = is_steep ? transposed(to) : to;
    const int columns = is_steep ? easel->picture.height : easel->picture.width;
    const int rows = is_steep ? easel->picture.width : easel->picture.height;
    if (!(a.nearness > 0 && b.nearness > 0 && fabsf(b.column - a.column) > 0)) {
        return;
    }
    const float per_column = 1 / (b.column - a.column), slope = (b.row - a.row) * per_column;
    const float reach = 0.5f * width * as_sqrt(1 + slope * slope) + 0.5f;
    const int end = pixel_from(as_max(a.column, b.column), columns);
    for (int column = pixel_from(as_min(a.column, b.column), columns); column < end; column++) {
        const float along = (float)column + 0.5f - a.column, middle = a.row + slope * along;
        const float nearness = a.nearness + (b.nearness - a.nearness) * along * per_column;
        const int end_row = pixel_from(middle + reach, rows);
        for (int row = pixel_from(middle - reach, rows); row < end_row; row++) {
            const float share = as_clamp(reach - fabsf((float)row + 0.5f - middle), 0, 1);
            dab(easel, is_steep ? row : column, is_steep ? column : row, nearness,
                (AsInk){ink.color, (uint32_t)(share * (float)ink.cover)});
        }
    }
}
