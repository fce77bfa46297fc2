// Questions from the host about the parts, whose triangles and film it cannot read itself.
#pragma once

#include "render/parts/pixel.h"

#define AS_LEANING_STEPS 8

AS_INLINE AsSample as_sample_at(const AsProbeView *view, float column, float row) {
    AsSample sample = as_bare_sample(&view->lens, column, row);
    as_cover_pixel(&view->parts, &view->lens, column - 0.5f, row - 0.5f, true, 1, &sample);
    return sample;
}

// Along the normal, or leaning as far as it must towards the eye, which the point can see.
AS_INLINE AsVec3 as_clear_approach(const AsProbeView *view, AsVec3 point, AsVec3 normal) {
    const AsVec3 to_eye = as_normalize(as_sub(view->lens.eye, point));
    for (int step = 0; step < AS_LEANING_STEPS; step++) {
        const AsVec3 way = as_normalize(as_lerp(normal, to_eye, (float)step / AS_LEANING_STEPS));
        const AsVec3 from = as_add_scaled(point, way, 0.02f * view->reach);
        const AsVec3 to = as_add_scaled(point, way, 1.1f * view->reach);
        if (to.z - view->wall_z > 0.1f * view->reach &&
            as_first_touch_at(&view->parts, from, to, as_moment(true, view->lens.time_s))
                    .triangle == AS_NOWHERE) {
            return way;
        }
    }
    return to_eye;
}

AS_INLINE void as_probe_place(const AsProbeView *view, int index) {
    const float steps_back = (float)(view->count - 1 - index);
    const float column = view->column - steps_back * view->column_step;
    const float row = view->row - steps_back * view->row_step;
    const AsSample sample = as_sample_at(view, column, row);
    const AsVec3 eye = view->lens.eye;
    const AsVec3 outwards = as_vec3(0.0f, 0.0f, 1.0f);
    AsProbe probe = {as_sampled_point(&view->lens, sample.nearness, column, row),
                     outwards,
                     outwards,
                     0.0f,
                     0,
                     -1,
                     sample.nearness > AS_HORIZON_NEARNESS};
    if (sample.tag != AS_NOWHERE) {
        const AsTriangle triangle =
            as_shown_triangle(&view->parts, &view->lens, sample.tag / AS_TAG_LEVELS, true);
        const AsVec3 front = as_front_normal(&triangle);
        probe.normal = as_scale(front, as_dot(front, as_sub(eye, probe.point)) < 0 ? -1.0f : 1.0f);
        const uint32_t cell = as_cell_at(&view->parts, &triangle, probe.point, eye);
        probe.film_um = (float)view->film_um[cell];
        probe.swatch = view->swatches[cell];
        probe.part = triangle.part;
    }
    if (probe.hit) {
        probe.approach = as_clear_approach(view, probe.point, probe.normal);
    }
    view->probes[index] = probe;
}

// One cell from each even stretch of the film, at a place that keeps in step with no row or side.
AS_INLINE void as_survey_cell(const AsSurveyView *view, int index) {
    const AsPart *part = &view->parts[index / view->per_part];
    const uint32_t stretch = (uint32_t)(index % view->per_part);
    const uint64_t place = ((uint64_t)stretch << 8) + (stretch * 2654435769U >> 24);
    const uint64_t cell =
        place * (part->end_cell - part->first_cell) / ((uint64_t)view->per_part << 8);
    view->samples[index] = (float)view->film_um[part->first_cell + cell];
}
