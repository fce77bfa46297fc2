#include "render/parts/parts.h"

#include "render/parts/probe.h"
#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/base/swatch.h"

#include <stdlib.h>

static AsPartsLens parts_lens(const AsLens *lens, const AsPaperView *paper, uint64_t frame) {
    const AsBasis basis = as_paper_axes_at(paper, (AsVector){0, 0, 0});
    const AsVector eye = as_vector_of_glm(lens->eye);
    const mat3s to_pixel = as_lens_projection(lens);
    const vec3s lamp = as_lens_lamp(lens);
    return (AsPartsLens){
        .eye = as_narrow(as_point_in(&basis, eye)),
        .to_column = as_narrow(as_direction_in(&basis, as_vector_of_glm(to_pixel.col[0]))),
        .to_row = as_narrow(as_direction_in(&basis, as_vector_of_glm(to_pixel.col[1]))),
        .to_depth = as_narrow(as_direction_in(&basis, as_vector_of_glm(to_pixel.col[2]))),
        .ray_x = as_lens_ray_along(lens, as_glm_of(paper->right)),
        .ray_y = as_lens_ray_along(lens, as_glm_of(paper->up)),
        .ray_z = as_lens_ray_along(lens, as_glm_of(paper->normal)),
        .wall_nearness = as_lens_wall(lens, paper).nearness,
        .lamp = as_narrow(as_direction_in(&basis, as_vector_of_glm(lamp))),
        .shows_rest = frame == AS_AT_REST,
        .time_s = (double)frame / AS_FRAMES_PER_SECOND};
}

bool as_parts_canvas_create(AsSim *sim, AsPartsCanvas *canvas, int width, int height,
                            const AsMistCells *cells, AsError *error) {
    AsDevice *device = as_sim_device(sim);
    *canvas = (AsPartsCanvas){0};
    return as_sim_parts_view(sim).count == 0 ||
           (as_buffer_create(device, &canvas->pixels, AS_BUFFER_RESIDENT,
                             (size_t)width * (size_t)height * sizeof(AsPartPixel), error) &&
            as_buffer_create(device, &canvas->mist_depths, AS_BUFFER_RESIDENT,
                             (size_t)cells->columns * (size_t)cells->rows * sizeof(float), error));
}

void as_parts_canvas_destroy(AsDevice *device, AsPartsCanvas *canvas) {
    as_buffer_destroy(device, &canvas->pixels);
    as_buffer_destroy(device, &canvas->mist_depths);
    free(canvas->host_depths);
}

static bool is_empty(AsRect rect) {
    return rect.left >= rect.right || rect.top >= rect.bottom;
}

static AsRect joined(AsRect a, AsRect b) {
    if (is_empty(a) || is_empty(b)) {
        return is_empty(a) ? b : a;
    }
    return (AsRect){a.left < b.left ? a.left : b.left, a.top < b.top ? a.top : b.top,
                    a.right > b.right ? a.right : b.right,
                    a.bottom > b.bottom ? a.bottom : b.bottom};
}

static AsRect parts_bounds(const AsSim *sim, const AsLens *lens, const AsPartsLens *shown) {
    AsRect rect = {0};
    for (int part = 0; part < (int)as_sim_parts_view(sim).count; part++) {
        vec3s corners[8];
        for (int i = 0; i < 8; i++) {
            corners[i] = as_glm_from(
                lens->origin,
                as_sim_part_corner(sim, part, i, as_moment(!shown->shows_rest, shown->time_s)));
        }
        rect = joined(rect, as_lens_bounds(lens, corners, 8));
    }
    return rect;
}

static bool scan(const AsDevice *device, const AsScanView *view, AsError *error) {
    return AS_LAUNCH(device, "scan parts",
                     AS_PICK_SIMD(device->simd, as_scan_parts)(view, device->threads),
                     as_launch_scan_parts(*view, device->stream), error) &&
           as_device_wait(device, error);
}

bool as_parts_canvas_follow(AsSim *sim, AsPartsCanvas *canvas, const AsLens *lens, uint64_t frame,
                            const AsMistCells *cells, AsError *error) {
    if (!canvas->pixels.device) {
        return true;
    }
    const AsPaperView paper = as_sim_paper_view(sim);
    const AsPartsView parts = as_sim_parts_view(sim);
    const AsPartsLens now = parts_lens(lens, &paper, as_has_motion(&parts) ? frame : AS_AT_REST);
    // NOLINTNEXTLINE(*-memory-comparison, cert-*): a needless scan does no harm
    if (canvas->is_scanned && memcmp(&now, &canvas->lens, sizeof now) == 0) {
        return true;
    }
    const AsRect rect = parts_bounds(sim, lens, &now);
    const AsScanView view = {.parts = parts,
                             .lens = now,
                             .rect = canvas->is_scanned ? joined(rect, canvas->rect)
                                                        : (AsRect){0, 0, lens->width, lens->height},
                             .pixels = canvas->pixels.device,
                             .mist_depths = canvas->mist_depths.device,
                             .width = lens->width,
                             .mist_columns = cells->columns,
                             .grain = cells->grain};
    canvas->is_scanned = is_empty(view.rect) || scan(as_sim_device(sim), &view, error);
    canvas->lens = now;
    canvas->rect = rect;
    canvas->is_copied = false;
    return canvas->is_scanned;
}

bool as_parts_canvas_depths(const AsDevice *device, AsPartsCanvas *canvas, const AsMistCells *cells,
                            AsPartDepths *depths, AsError *error) {
    const AsRect rect = canvas->rect;
    if (!canvas->is_copied && !is_empty(rect)) {
        if (!canvas->host_depths) {
            canvas->host_depths = malloc(canvas->mist_depths.bytes);
        }
        if (!canvas->host_depths) {
            return as_fail(error, AS_FAILED, "out of memory for the parts' depths");
        }
        const size_t first = (size_t)(rect.top / cells->grain) * (size_t)cells->columns;
        const size_t end = (size_t)((rect.bottom - 1) / cells->grain + 1) * (size_t)cells->columns;
        if (!as_buffer_read(device, &canvas->mist_depths, first * sizeof(float),
                            (end - first) * sizeof(float), canvas->host_depths + first, error)) {
            return false;
        }
        canvas->is_copied = true;
    }
    *depths = (AsPartDepths){canvas->host_depths, is_empty(rect) ? (AsRect){0} : rect,
                             cells->columns, cells->grain};
    return true;
}

static void probe_on_cpu(const AsProbeView *view) {
    for (int i = 0; i < view->count; i++) {
        as_probe_place(view, i);
    }
}

bool as_pick_parts(AsSim *sim, const AsBuffer *probes, const AsLens *lens, const AsPickLine *line,
                   AsPick *picks, AsError *error) {
    const AsDevice *device = as_sim_device(sim);
    const AsPaperView paper = as_sim_paper_view(sim);
    const AsProbeView view = {.parts = as_sim_parts_view(sim),
                              .lens = parts_lens(lens, &paper, as_sim_info(sim).frame),
                              .film_um = paper.film_um,
                              .swatches = paper.swatches,
                              .probes = probes->device,
                              .count = line->count,
                              .column = (float)line->x,
                              .row = (float)line->y,
                              .column_step = (float)line->step_x,
                              .row_step = (float)line->step_y,
                              .reach = (float)line->reach,
                              .wall_z =
                                  paper.enabled ? as_dot(paper.center, paper.normal) : -INFINITY};
    const size_t bytes = (size_t)line->count * sizeof(AsProbe);
    if (!as_buffer_zero(device, probes, bytes, error) ||
        !AS_LAUNCH(device, "probe parts", probe_on_cpu(&view),
                   as_launch_probe_parts(view, device->stream), error) ||
        !as_buffer_fetch(device, probes, bytes, error) || !as_device_wait(device, error)) {
        return false;
    }
    const AsBasis basis = as_paper_axes_at(&paper, lens->origin);
    for (int i = 0; i < line->count; i++) {
        const AsProbe *found = (const AsProbe *)probes->host + i;
        if (found->part >= 0) {
            picks[i] = (AsPick){.hit = true,
                                .point = as_point_from(&basis, found->point),
                                .normal = as_direction_from(&basis, found->normal),
                                .on_part = true,
                                .part = found->part,
                                .film_um = found->film_um,
                                .color = as_color_from_linear(as_swatch_unpack(found->swatch))};
        }
        if (picks[i].hit) {
            picks[i].approach = as_direction_from(&basis, found->approach);
        }
    }
    return true;
}
