// Finds the faces between cells that a surface closes. Each line of cells is tested against the
// triangles, so even the thinnest sheet lets no air through.
#pragma once

#include "sim/air/views.h"
#include "sim/geometry/touch.h"

// The grid leaves a wire to the closed form: it could only stop a whole cell's air.
AS_INLINE bool as_is_below_grid(const AsAirBox *box, AsGap gap) {
    return as_feature_size(gap) < 0.9f * AS_FINEST_CELL * box->length;
}

typedef struct AsCellLine {
    int axis;
    int32_t first; // cell
    AsVec3 start, end;
} AsCellLine;

AS_INLINE AsAirCell as_cell_on_line(int axis, int32_t line, int32_t index) {
    const int32_t a = line % AS_BOX_SIDE, b = line / AS_BOX_SIDE;
    const AsAirCell cell = {axis == 0 ? index : a, axis == 0 ? a : (axis == 1 ? index : b),
                            axis == 2 ? index : b};
    return cell;
}

AS_INLINE AsVec3 as_point_on_line(const AsCellLine *line, float share) {
    return as_add_scaled(line->start, as_sub(line->end, line->start), share);
}

// The last cell before this share of the line.
AS_INLINE int32_t as_index_on_line(const AsAirBox *box, const AsCellLine *line, float share) {
    const AsVec3 cells = as_cells_to(box, as_point_on_line(line, share)).cells;
    return (int32_t)as_clamp(line->axis == 0 ? cells.x : (line->axis == 1 ? cells.y : cells.z),
                             0.0f, AS_BOX_SIDE - 2);
}

// A bit for each face that a leaf's triangles close. The line's ends are given in their frame.
AS_INLINE uint32_t as_faces_closed_by(const AsAirSolve *solve, const AsAirBox *box,
                                      const AsCellLine *line, AsVec3 start, AsVec3 end,
                                      uint32_t leaf, bool moves) {
    const AsPartsView *parts = &solve->parts;
    uint32_t closed = 0;
    for (uint32_t i = leaf / 8; i < leaf / 8 + leaf % 8; i++) {
        const AsTriangle triangle = parts->triangles[i];
        const AsStretch whole = {0.0f, 1.0f};
        const AsStretch inside =
            as_stretch_in_triangle(&triangle, parts->parts[triangle.part].skin, start, end, whole);
        if (inside.begin <= inside.end &&
            !as_is_below_grid(box, as_nearby_at(parts, solve->wall_depth,
                                                as_point_on_line(line, inside.begin),
                                                as_moment(moves, solve->time_s))
                                       .gap)) {
            closed |= (2U << as_index_on_line(box, line, inside.end)) -
                      (1U << as_index_on_line(box, line, inside.begin));
        }
    }
    return closed;
}

AS_INLINE uint32_t as_faces_closed_by_body(const AsAirSolve *solve, const AsAirBox *box,
                                           const AsCellLine *line, uint32_t body, bool moves) {
    const AsPartsView own = as_body_view(&solve->parts, body);
    const AsStance stance = as_stance_at(&solve->parts, body, solve->time_s);
    const AsVec3 start = as_into_body(&stance, line->start), end = as_into_body(&stance, line->end);
    const AsVec3 inverse_path = as_inverse_path(start, end);
    uint32_t closed = 0;
    for (uint32_t at = 0; at < own.box_count;) {
        const AsBvhNode bounds = own.boxes[at];
        const bool crossed = as_crosses_box(&bounds, start, inverse_path, 1.0f);
        at = crossed ? at + 1 : bounds.next;
        if (crossed && bounds.leaf != 0) {
            closed |= as_faces_closed_by(solve, box, line, start, end, bounds.leaf, moves);
        }
    }
    return closed;
}

// For one of the AS_BOX_LINES lines along an axis. Those on the outside are never read.
AS_INLINE void as_survey_line(const AsAirSolve *solve, const AsAirProblem *problem, int axis,
                              int32_t number, bool moves) {
    if (!as_is_inner_cell(as_cell_on_line(axis, number, 1))) {
        return;
    }
    const AsCellLine line = {
        axis, as_cell_number(as_cell_on_line(axis, number, 0)),
        as_cell_point(problem, as_cell_on_line(axis, number, 0)),
        as_cell_point(problem, as_cell_on_line(axis, number, AS_BOX_SIDE - 1))};
    const float over_start = line.start.z + solve->wall_depth,
                over_end = line.end.z + solve->wall_depth;
    uint32_t closed =
        (over_start < 0.0f) == (over_end < 0.0f)
            ? 0
            : 1U << as_index_on_line(&problem->box, &line,
                                     over_start * as_reciprocal(over_start - over_end));

    for (uint32_t body = 0; body <= as_last_body(&solve->parts, moves); body++) {
        closed |= as_faces_closed_by_body(solve, &problem->box, &line, body, moves);
    }
    for (int32_t index = 0; index < AS_BOX_SIDE; index++) {
        as_set_value(as_planes_of(solve, problem), AS_PLANE_OPEN + axis,
                     line.first + index * as_cell_stride(axis), closed >> index & 1 ? 0.0f : 1.0f);
    }
}
