// What a config says about a path file, where the file cannot say it itself.
#pragma once

#include "sim/io/table/units.h"
#include "sim/paths/tracing.h"

#include <math.h>

typedef enum PathFormat {
    FORMAT_AUTO,
    FORMAT_XYZ,
    FORMAT_XYZS,
    FORMAT_XYZAIM,
    FORMAT_XYZIJK,
    FORMAT_XYZWPR,
    FORMAT_XYZABC,
    FORMAT_ROTVEC,
    FORMAT_WXYZ,
    FORMAT_XYZW,
    FORMAT_TUM,
    FORMAT_GCODE, // this and those below are G-code
    FORMAT_GRBL,
    FORMAT_MARLIN
} PathFormat;

typedef enum PathUnits {
    PATH_UNITS_AUTO,
    PATH_UNITS_M,
    PATH_UNITS_CM,
    PATH_UNITS_MM,
    PATH_UNITS_IN
} PathUnits;

typedef enum PathAngles {
    ANGLES_AUTO,
    ANGLES_DEG,
    ANGLES_RAD
} PathAngles;

typedef enum ToolAxis {
    TOOL_Z,
    TOOL_MINUS_Z,
    TOOL_X,
    TOOL_MINUS_X,
    TOOL_Y,
    TOOL_MINUS_Y
} ToolAxis;

// What opens the valve in G-code.
typedef enum TriggerRule {
    TRIGGER_AUTO,
    TRIGGER_SPINDLE, // from here to the extruder, a switch that the file turns on and off
    TRIGGER_COOLANT,
    TRIGGER_FAN,
    TRIGGER_OUTPUT,
    TRIGGER_EXTRUDER,
    TRIGGER_LOW_Z,
    TRIGGER_HIGH_Z,
    TRIGGER_LOW_S,
    TRIGGER_HIGH_S,
    TRIGGER_FEED
} TriggerRule;

// In their enums' order, then NULL.
extern const char *const path_format_names[],
    *const path_units_names[], *const path_angles_names[], *const tool_axis_names[],
                                                               *const trigger_rule_names[];

typedef struct PathSettings {
    PathFormat format;
    PathUnits units;
    PathAngles angles;
    ToolAxis tool_axis;
    TriggerRule trigger;
    AsVector position;     // of the file's origin; NaN is automatic
    AsVector rotation_deg; // as a part's
    double speed;          // in place of the file's; 0 is none
    bool may_be_left_over; // that speed is a config's, and so perhaps meant for another path
    double standoff;       // for a file whose points lie on the surface
    bool is_on_surface;    // its points do, whatever its format
} PathSettings;

#define DEFAULT_PATH_SETTINGS                                                                      \
    ((PathSettings){.position = {NAN, NAN, NAN}, .standoff = DEFAULT_TRACING.standoff})

Unit path_length_unit(PathUnits units); // NO_UNIT for auto
bool path_is_placed(const PathSettings *settings);
bool path_settings_same(const PathSettings *a, const PathSettings *b);
