// Tables of poses and G-code. An input may end in a form feed and letters that pick the settings.
#include "tests/fuzz/fuzz.h"

#include "sim/base/vector.h"
#include "sim/io/input_file.h"
#include "sim/paths/path_reader.h"

#include <stdlib.h>

#define SETTING_BYTES 7

static bool is_finite(AsVector v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static void check_rows(const AsCanDef *can) {
    const AsPathRow *rows = can->path;
    fuzz_require(can->path_rows > 0, "an empty path was accepted");
    for (size_t i = 0; i < can->path_rows; i++) {
        fuzz_require(isfinite(rows[i].time_s) && is_finite(rows[i].position) &&
                         is_finite(rows[i].direction),
                     "a row is not finite");
        fuzz_require(i == 0 || rows[i].time_s >= rows[i - 1].time_s, "time runs backwards");
        fuzz_require(!can->path_roll_deg || isfinite(can->path_roll_deg[i]),
                     "a roll is not finite");
        fuzz_require(!can->path_flow_g_s || can->path_flow_g_s[i] >= 0, "a flow is below 0");
    }
}

// Each is a letter, counted from a.
static PathSettings settings_from(const uint8_t picks[SETTING_BYTES]) {
    PathSettings settings = DEFAULT_PATH_SETTINGS;
    settings.format = (uint8_t)(picks[0] - 'a') % (FORMAT_MARLIN + 1);
    settings.units = (uint8_t)(picks[1] - 'a') % (PATH_UNITS_IN + 1);
    settings.angles = (uint8_t)(picks[2] - 'a') % (ANGLES_RAD + 1);
    settings.tool_axis = (uint8_t)(picks[3] - 'a') % (TOOL_MINUS_Y + 1);
    settings.trigger = (uint8_t)(picks[4] - 'a') % (TRIGGER_FEED + 1);
    settings.speed = 0.1 * (uint8_t)(picks[5] - 'a');
    settings.rotation_deg.x = picks[6] - 'a';
    return settings;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    PathSettings settings = DEFAULT_PATH_SETTINGS;
    if (size > SETTING_BYTES && data[size - SETTING_BYTES - 1] == '\f') {
        settings = settings_from(data + size - SETTING_BYTES);
        size -= SETTING_BYTES + 1;
    }
    AsError error = {0};
    FILE *stream = input_open_bytes(data, size, &error);
    fuzz_require(stream != NULL, error.message);
    AsCanDef can = as_can_def_default(AS_MODEL_SPRAY);
    const AsSimDef scene = as_sim_def_default(AS_MODEL_SPRAY);
    Warnings warnings = {0};
    if (path_read(stream, "fuzz.txt", &settings, &scene.paper, &can, &warnings, &error)) {
        check_rows(&can);
    } else {
        fuzz_check_refusal(&error);
    }
    free((void *)can.path);
    free((void *)can.path_roll_deg);
    free((void *)can.path_flow_g_s);
    (void)fclose(stream);
    return 0;
}
