// Samples the film on the parts, for the scale of the heat map.
#include "render/parts/probe.h"
#include "render/render.h"
#include "sim/device/memory.h"

static void survey_on_cpu(const AsSurveyView *view) {
    for (int i = 0; i < view->part_count * view->per_part; i++) {
        as_survey_cell(view, i);
    }
}

bool as_sample_parts_film(AsSim *sim, int per_part, float *film_um, AsError *error) {
    AsDevice *device = as_sim_device(sim);
    const AsPartsView parts = as_sim_parts_view(sim);
    const size_t bytes = parts.count * (size_t)per_part * sizeof *film_um;
    if (bytes == 0) {
        return true;
    }
    AsBuffer samples;
    if (!as_buffer_create(device, &samples, AS_BUFFER_RESIDENT, bytes, error)) {
        return false;
    }
    const AsSurveyView view = {parts.parts, as_sim_paper_view(sim).film_um, samples.device,
                               (int)parts.count, per_part};
    const bool done = AS_LAUNCH(device, "survey parts", survey_on_cpu(&view),
                                as_launch_survey_parts(view, device->stream), error) &&
                      as_buffer_read(device, &samples, 0, bytes, film_um, error);
    as_buffer_destroy(device, &samples);
    return done;
}
