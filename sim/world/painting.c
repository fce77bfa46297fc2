// Saves and loads all the paint.
#include "sim/base/error.h"
#include "sim/world/state.h"

#include <stdlib.h>

void *as_sim_save_painting(AsSim *sim, size_t *bytes, AsError *error) {
    const AsBuffer *buffers[] = {&sim->paper.film, &sim->paper.reflectances, &sim->paper.swatches};
    *bytes = buffers[0]->bytes + buffers[1]->bytes + buffers[2]->bytes;
    char *painting = malloc(*bytes);
    for (size_t i = 0, at = 0; painting && i < 3; at += buffers[i++]->bytes) {
        (void)as_buffer_read(&sim->device, buffers[i], 0, buffers[i]->bytes, painting + at, error);
    }
    return painting;
}

bool as_sim_load_painting(AsSim *sim, const void *painting, size_t bytes, AsError *error) {
    const AsBuffer *buffers[] = {&sim->paper.film, &sim->paper.reflectances, &sim->paper.swatches};
    bool done = (bytes == buffers[0]->bytes + buffers[1]->bytes + buffers[2]->bytes ||
                 as_fail(error, AS_BAD_INPUT, "the painting is of other surfaces")) &&
                as_sim_clear_paper(sim, error);
    for (size_t i = 0, at = 0; done && i < 3; at += buffers[i++]->bytes) {
        done = as_buffer_write(&sim->device, buffers[i], 0, buffers[i]->bytes,
                               (const char *)painting + at, error);
    }
    return done;
}
