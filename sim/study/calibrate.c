#include "sim/study/calibrate.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/scene/config.h"
#include "sim/study/brush/calibrate.h"
#include "sim/study/calibration_writer.h"
#include "sim/study/chosen_can.h"

#include <math.h>

static bool read_file(const AsScene *scene, const char *file, Measurements *measurements,
                      Warnings *warnings, AsError *error) {
    FILE *stream = input_open(&scene->source, file, error);
    if (!stream) {
        return false;
    }
    const bool ok = measurements_read(stream, file, measurements, warnings, error);
    (void)fclose(stream);
    return ok;
}

static bool check_paper(const AsScene *scene, const Measurements *measurements, AsError *error) {
    const double side = fmin(scene->def.paper.width, scene->def.paper.height);
    for (int i = 0; i < measurements->count; i++) {
        if (measurements->rows[i].width >= side) {
            as_fail(error, AS_BAD_INPUT,
                    "a width of %g cm does not fit; give the size of the panel that was sprayed",
                    100 * measurements->rows[i].width);
            return blame_setting(&scene->config->unnamed[SECTION_PAPER], "size", error);
        }
    }
    return true;
}

static bool calibrate_by_spots(const AsScene *scene, int can, const Measurements *measurements,
                               FILE *out, Warnings *warnings, AsError *error) {
    Calibration calibration;
    if (!calibration_fit(&scene->def, can, measurements, scene->source.progress, &calibration,
                         error)) {
        error->can = can;
        return scene_locate_error(scene, error);
    }
    Warnings doubts = {0};
    calibration_list_doubts(&calibration, &scene->def.cans[can], &doubts);
    calibration_write(&calibration, measurements, &doubts, out);
    calibration_write_section(&calibration, scene, can, out);
    warnings_add_all(warnings, &doubts);
    return true;
}

bool calibrate(const AsScene *scene, const char *can_name, const char *file, FILE *out,
               Warnings *warnings, AsError *error) {
    if (scene->def.model != AS_MODEL_SPRAY) {
        as_fail(error, AS_BAD_INPUT, "--calibrate needs the spray model");
        return blame_setting(&scene->config->unnamed[SECTION_SIMULATION], "model", error);
    }
    Measurements measurements = {0};
    const bool is_read = read_file(scene, file, &measurements, warnings, error) &&
                         check_paper(scene, &measurements, error);
    const int can = is_read ? can_chosen(scene, can_name, "--calibrate", error) : AS_NO_CAN;
    const bool ok = can != AS_NO_CAN &&
                    (measurements.brush.count > 0
                         ? brush_calibrate(scene, can, &measurements.brush, out, warnings, error)
                         : calibrate_by_spots(scene, can, &measurements, out, warnings, error));
    measurements_free(&measurements);
    return ok;
}
