#include "sim/paths/path_settings.h"

#include "sim/base/vector.h"

const char *const path_format_names[] = {"auto",   "xyz",    "xyzs",   "xyzaim", "xyzijk",
                                         "xyzwpr", "xyzabc", "rotvec", "wxyz",   "xyzw",
                                         "tum",    "gcode",  "grbl",   "marlin", NULL};
const char *const path_units_names[] = {"auto", "m", "cm", "mm", "in", NULL};
const char *const path_angles_names[] = {"auto", "deg", "rad", NULL};
const char *const tool_axis_names[] = {"z", "-z", "x", "-x", "y", "-y", NULL};
const char *const trigger_rule_names[] = {"auto",   "spindle",  "coolant", "fan",
                                          "output", "extruder", "low-z",   "high-z",
                                          "low-s",  "high-s",   "feed",    NULL};

Unit path_length_unit(PathUnits units) {
    static const Unit lengths[] = {NO_UNIT, UNIT_M, UNIT_CM, UNIT_MM, UNIT_IN};
    return lengths[units];
}

bool path_is_placed(const PathSettings *settings) {
    return !isnan(settings->position.x) || !as_vector_same(settings->rotation_deg, (AsVector){0});
}

bool path_settings_same(const PathSettings *a, const PathSettings *b) {
    return a->format == b->format && a->units == b->units && a->angles == b->angles &&
           a->tool_axis == b->tool_axis && a->trigger == b->trigger && a->speed == b->speed &&
           a->standoff == b->standoff && a->is_on_surface == b->is_on_surface &&
           (as_vector_same(a->position, b->position) ||
            (isnan(a->position.x) && isnan(b->position.x))) &&
           as_vector_same(a->rotation_deg, b->rotation_deg);
}
