#include "sim/study/calibrate.h"

#include "sim/base/error.h"
#include "sim/io/input_file.h"
#include "sim/io/text.h"
#include "sim/scene/config.h"
#include "sim/study/brush/calibrate.h"
#include "sim/study/calibration_writer.h"

#include <math.h>

static int find_can(const AsScene *scene, const char *name, AsError *error) {
    const int count = scene->def.can_count;
    for (int i = 0; i < count; i++) {
        if (name ? text_same(name, scene->cans[i].name) : count == 1) {
            return i;
        }
    }
    if (count == 0) {
        as_fail(error, AS_BAD_INPUT, "--calibrate needs a can; add one with --set can.NAME");
    } else if (name) {
        as_fail(error, AS_BAD_INPUT, "--can: there is no can named \"%.80s\"", name);
    } else {
        as_fail(error, AS_BAD_INPUT, "--calibrate fits one can, so choose it with --can NAME");
    }
    for (int i = 0; i < count; i++) {
        text_append(error->message, sizeof error->message, "%s %s", i == 0 ? "; the cans are" : ",",
                    scene->cans[i].name);
    }
    return AS_NO_CAN;
}

static bool read_file(const char *file, Measurements *measurements, Warnings *warnings,
                      AsError *error) {
    FILE *stream = input_open(file, error);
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
    const bool is_read =
        read_file(file, &measurements, warnings, error) && check_paper(scene, &measurements, error);
    const int can = is_read ? find_can(scene, can_name, error) : AS_NO_CAN;
    const bool ok = can != AS_NO_CAN &&
                    (measurements.brush.count > 0
                         ? brush_calibrate(scene, can, &measurements.brush, out, warnings, error)
                         : calibrate_by_spots(scene, can, &measurements, out, warnings, error));
    measurements_free(&measurements);
    return ok;
}
