#include "render/render.h"

#include "render/air/air.h"
#include "render/cans.h"
#include "render/compose.h"
#include "render/mist.h"
#include "render/parts/parts.h"
#include "render/ring.h"
#include "sim/base/error.h"
#include "sim/device/memory.h"
#include "sim/device/stopwatch.h"

#include <stdlib.h>

// The buffers whose size follows the picture's.
typedef struct Canvas {
    int width, height;
    int layer_room;
    AsMistCells cells;
    AsBuffer layers, picture;
    AsPartsCanvas parts;
} Canvas;

struct AsRenderer {
    AsSim *sim;
    AsDevice *device;
    AsViewStyle style;
    AsMistPlan mist;
    AsBuffer cans;
    AsBuffer probes; // only in a scene with parts
    Canvas canvas;
    AsAirPainter air;
};

typedef bool ParticlePass(AsSim *sim, const AsMistView *view, AsError *error);

static void destroy_canvas(AsDevice *device, Canvas *canvas) {
    as_buffer_destroy(device, &canvas->layers);
    as_buffer_destroy(device, &canvas->picture);
    as_parts_canvas_destroy(device, &canvas->parts);
}

AsRenderer *as_renderer_create(AsSim *sim, int width, int height, AsError *error) {
    AsRenderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        as_fail(error, AS_FAILED, "out of memory for the renderer");
        return NULL;
    }
    renderer->sim = sim;
    renderer->device = as_sim_device(sim);
    renderer->canvas.layer_room = as_mist_layers_needed(sim);
    if (!as_buffer_create(renderer->device, &renderer->cans, AS_BUFFER_TABLE,
                          AS_MAX_CANS * sizeof(AsCanSprite), error) ||
        (as_sim_parts_view(sim).count > 0 &&
         !as_buffer_create(renderer->device, &renderer->probes, AS_BUFFER_COUNTERS,
                           AS_MAX_PICKS * sizeof(AsProbe), error)) ||
        !as_renderer_resize(renderer, width, height, error)) {
        as_renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

void as_renderer_destroy(AsRenderer *renderer) {
    if (renderer) {
        destroy_canvas(renderer->device, &renderer->canvas);
        as_buffer_destroy(renderer->device, &renderer->cans);
        as_buffer_destroy(renderer->device, &renderer->probes);
        as_air_painter_destroy(&renderer->air);
        free(renderer);
    }
}

static bool replace_canvas(AsRenderer *renderer, int width, int height, int layer_room,
                           AsError *error) {
    Canvas canvas = {.width = width,
                     .height = height,
                     .layer_room = layer_room,
                     .cells = as_mist_cells(renderer->sim, width, height)};
    const size_t sums =
        (size_t)canvas.cells.columns * (size_t)canvas.cells.rows * (size_t)layer_room;
    if (!as_buffer_create(renderer->device, &canvas.layers, AS_BUFFER_RESIDENT,
                          sums * sizeof(uint32_t), error) ||
        !as_buffer_create(renderer->device, &canvas.picture, AS_BUFFER_PICTURE,
                          (size_t)width * (size_t)height * sizeof(uint32_t), error) ||
        !as_parts_canvas_create(renderer->sim, &canvas.parts, width, height, &canvas.cells,
                                error) ||
        !as_device_wait(renderer->device, error)) {
        destroy_canvas(renderer->device, &canvas);
        return false;
    }
    canvas.cells.sums = canvas.layers.device;
    destroy_canvas(renderer->device, &renderer->canvas);
    renderer->canvas = canvas;
    return true;
}

bool as_renderer_resize(AsRenderer *renderer, int width, int height, AsError *error) {
    if (width < 1 || height < 1 || width > AS_MAX_PICTURE_SIDE || height > AS_MAX_PICTURE_SIDE) {
        return as_refuse(error, "window", AS_NO_CAN, "size",
                         "a picture of %d x %d pixels: each side must be from 1 to %d", width,
                         height, AS_MAX_PICTURE_SIDE);
    }
    return replace_canvas(renderer, width, height, renderer->canvas.layer_room, error);
}

// Makes room for every layer, in cells that suit the cans as they are now.
static bool make_room(AsRenderer *renderer, AsError *error) {
    const Canvas *canvas = &renderer->canvas;
    const int grain = as_mist_cells(renderer->sim, canvas->width, canvas->height).grain;
    return (canvas->layer_room == AS_MAX_MIST_LAYERS && canvas->cells.grain == grain) ||
           replace_canvas(renderer, canvas->width, canvas->height, AS_MAX_MIST_LAYERS, error);
}

bool as_renderer_set_style(AsRenderer *renderer, const AsViewStyle *style, AsError *error) {
    if (style->coloring != AS_COLOR_BY_PAINT && !make_room(renderer, error)) {
        return false;
    }
    renderer->style = *style;
    return true;
}

bool as_renderer_refresh(AsRenderer *renderer, AsError *error) {
    return make_room(renderer, error);
}

// A scale with no height, as for a blank paper, shows any film at its top.
static float heat_per_um(const AsViewStyle *style) {
    return style->heat_map ? (float)(1 / fmin(fmax(style->heat_max_um, 1e-9), 1e30)) : 0.0f;
}

static bool draw_air(AsRenderer *renderer, const AsLens *lens, int can_count, AsError *error) {
    Canvas *canvas = &renderer->canvas;
    AsEasel easel = {.picture = as_renderer_picture(renderer),
                     .lens = lens,
                     .cans = renderer->cans.host,
                     .can_count = can_count,
                     .threads = renderer->device->threads,
                     .simd = renderer->device->simd};
    return as_parts_canvas_depths(renderer->device, &canvas->parts, &canvas->cells, &easel.parts,
                                  error) &&
           as_paint_air(&renderer->air, renderer->sim, &renderer->style, easel, error);
}

static bool draw(AsRenderer *renderer, const AsCamera *camera, ParticlePass *pass, AsError *error) {
    Canvas *canvas = &renderer->canvas;
    const AsLens lens =
        as_lens(camera, as_sim_origin(renderer->sim), canvas->width, canvas->height);
    if (!(isnormal(lens.target_depth) && camera->fov_deg > 0 && camera->fov_deg < 180)) {
        return as_refuse(error, "camera", AS_NO_CAN, "position",
                         "the camera must be away from its target, with a field of view between 0 "
                         "and 180 degrees");
    }
    const AsPaperView paper = as_sim_paper_view(renderer->sim);
    const AsViewStyle *style = &renderer->style;
    as_mist_plan(&renderer->mist, renderer->sim, style, canvas->layer_room);
    AsMistView mist =
        as_mist_view(&renderer->mist, &lens, fmaxf(paper.width, paper.height), &canvas->cells);
    mist.part_depths = canvas->parts.mist_depths.device;
    const AsDevice *device = renderer->device;
    // The scan comes before the step, and must show what is after it.
    const uint64_t frame = as_sim_info(renderer->sim).frame + (pass == as_sim_step_drawing);
    if (!as_begin_stage(device, AS_STAGE_SCAN, error) ||
        !as_parts_canvas_follow(renderer->sim, &canvas->parts, &lens,
                                style->parts_at_rest ? AS_AT_REST : frame, &canvas->cells, error) ||
        !pass(renderer->sim, &mist, error) || !as_begin_stage(device, AS_STAGE_COMPOSE, error)) {
        return false;
    }

    const int can_count =
        style->hides_cans ? 0 : as_place_cans(renderer->sim, style, &lens, renderer->cans.host);
    const AsFrameView view = {.pixels = canvas->picture.device,
                              .width = canvas->width,
                              .height = canvas->height,
                              .wall = as_lens_wall(&lens, &paper),
                              .paper = paper,
                              .part_pixels = canvas->parts.pixels.device,
                              .part_rect = canvas->parts.rect,
                              .heat_per_um = heat_per_um(style),
                              .ring = as_place_ring(&style->ring, &lens),
                              .mist = canvas->cells,
                              .cans = renderer->cans.device,
                              .can_count = can_count};
    const size_t can_bytes = (size_t)can_count * sizeof(AsCanSprite);
    return as_buffer_send(device, &renderer->cans, can_bytes, error) &&
           AS_LAUNCH(device, "compose",
                     AS_PICK_SIMD(device->simd, as_compose)(&view, device->threads),
                     as_launch_compose(view, device->stream), error) &&
           as_begin_stage(device, AS_STAGE_FETCH, error) &&
           as_buffer_fetch(device, &canvas->picture, canvas->picture.bytes, error) &&
           as_buffer_fetch(device, &renderer->cans, can_bytes, error) &&
           as_begin_stage(device, AS_NO_STAGE, error) && as_device_wait(device, error) &&
           (style->air == AS_AIR_VIEW_OFF || draw_air(renderer, &lens, can_count, error));
}

bool as_renderer_step(AsRenderer *renderer, const AsCamera *camera, AsError *error) {
    return draw(renderer, camera, as_sim_step_drawing, error);
}

bool as_renderer_draw(AsRenderer *renderer, const AsCamera *camera, AsError *error) {
    return draw(renderer, camera, as_sim_draw, error);
}

bool as_renderer_pick(AsRenderer *renderer, const AsCamera *camera, const AsPickLine *line,
                      AsPick *picks, AsError *error) {
    if (line->count < 1 || line->count > AS_MAX_PICKS) {
        return as_fail(error, AS_BAD_INPUT, "a line takes 1 to %d picks", AS_MAX_PICKS);
    }
    const Canvas *canvas = &renderer->canvas;
    for (int i = 0; i < line->count; i++) {
        const int steps_back = line->count - 1 - i;
        picks[i] = as_camera_pick(camera, renderer->sim, canvas->width, canvas->height,
                                  line->x - steps_back * line->step_x,
                                  line->y - steps_back * line->step_y);
    }
    const AsLens lens =
        as_lens(camera, as_sim_origin(renderer->sim), canvas->width, canvas->height);
    return !renderer->probes.device ||
           as_pick_parts(renderer->sim, &renderer->probes, &lens, line, picks, error);
}

AsPicture as_renderer_picture(const AsRenderer *renderer) {
    const Canvas *canvas = &renderer->canvas;
    return (AsPicture){canvas->picture.host, canvas->width, canvas->height};
}
