// The rows behind settings.h. Those of an AsCanDef are in sim/def/can_fields.h.
#include "sim/def/can_fields.h"
#include "sim/io/text.h"
#include "sim/scene/state.h"

#include <assert.h>
#include <math.h>

const char *const model_names[] = {"spray", "classic", NULL};
const char *const backend_names[] = {"auto", "cuda", "cpu", NULL};
const char *const memory_names[] = {"managed", "device", NULL};
const char *const simd_names[] = {"auto", "portable", "avx2", "avx512", NULL};
const char *const air_model_names[] = {"auto", "jet", "solved", NULL};
const char raster_word[] = "raster", cover_word[] = "cover";
static const char *const path_words[] = {raster_word, cover_word, NULL};
static const char *const fit_names[] = {"drawing", "page", NULL};
static const char *const role_names[] = {"part", "mask", NULL};
static const char *const view_names[] = {"3d", "face-on", NULL};
static const char *const air_view_names[] = {"off", "streaks", "slice", NULL};

#define IN_SCENE(name, value_type, field)                                                          \
    .key = (name), .type = (value_type), .offset = offsetof(AsScene, field)
#define IN_CAN(name, value_type, field)                                                            \
    IN_SCENE(name, value_type, cans[0].field), .stride = sizeof(SceneCan)
#define IN_CAN_DEF(field, value_type, value, least, most, ...)                                     \
    IN_SCENE(#field, VALUE_##value_type, can_defs[0].field), .stride = sizeof(AsCanDef), __VA_ARGS__
#define SHARED_FIELD(...) {IN_CAN_DEF(__VA_ARGS__)},
#define SPRAY_FIELD(...) {IN_CAN_DEF(__VA_ARGS__), SPRAY},
#define CLASSIC_FIELD(...) {IN_CAN_DEF(__VA_ARGS__), CLASSIC},
#define IN_PART(name, value_type, field)                                                           \
    IN_SCENE(name, value_type, parts[0].field), .stride = sizeof(ScenePart)
#define FROM(low, high) .min = (low), .max = (high)
#define ABOVE(low, high) .min = (low), .max = (high), .above_min = true
#define OR_WORD(text, value) .word = (text), .word_value = (value)
#define OR_EACH(text, value) OR_WORD(text, value), .word_for_each = true
#define A_PLACE FROM(-MAX_COORDINATE, MAX_COORDINATE), .unit = "m"
#define A_DIRECTION FROM(-MAX_COORDINATE, MAX_COORDINATE), .is_direction = true
#define SPRAY .models = FOR_SPRAY
#define CLASSIC .models = FOR_CLASSIC

static const Setting simulation[] = {
    {IN_SCENE("model", VALUE_CHOICE, def.model), .choices = model_names,
     .help = "Real paint, or the teaching model of points with drag"},
    {IN_SCENE("seed", VALUE_COUNT, def.seed), FROM(0, INFINITY),
     .help = "The same seed gives the same painting"},
    {IN_SCENE("gravity", VALUE_VECTOR, def.gravity), FROM(-1000, 1000), .unit = "m/s²",
     .help = "Acceleration of every particle"},
    {IN_SCENE("max_age_s", VALUE_REAL, def.max_age_s), ABOVE(0, 3600), OR_WORD("auto", AS_AUTO),
     .unit = "s",
     .help = "A particle still in the air after this long expires; auto lets the paint land"},
    {IN_SCENE("drag", VALUE_REAL, def.drag), FROM(0, 10), CLASSIC, .unit = "1/m",
     .help = "Quadratic drag on each axis"},
    {IN_SCENE("blend", VALUE_REAL, def.blend), FROM(0, 1), CLASSIC,
     .help = "How far one hit moves its texel to the can's colour"},
    {IN_SCENE("changes", VALUE_FILE_NAME, changes_file), OR_WORD("none", 0),
     .help = "A file of edits that are made while the scene runs, each at its time"},
    {IN_SCENE("backend", VALUE_CHOICE, def.backend), .choices = backend_names,
     .help = "Where to compute; auto takes a GPU if there is one"},
    {IN_SCENE("memory", VALUE_CHOICE, def.memory), .choices = memory_names,
     .help = "How the CUDA back end allocates"},
    {IN_SCENE("threads", VALUE_INT, def.threads), FROM(1, AS_MAX_THREADS), OR_WORD("auto", 0),
     .help = "Threads of the CPU back end; auto is one a core"},
    {IN_SCENE("simd", VALUE_CHOICE, def.simd), .choices = simd_names,
     .help = "Instruction set of the CPU back end"},
};

static const Setting air[] = {
    {IN_SCENE("model", VALUE_CHOICE, def.air.model), .choices = air_model_names, SPRAY,
     .help = "The closed form, or air solved round each can; auto solves it if there are parts"},
    {IN_SCENE("density", VALUE_REAL, def.air.density), FROM(0.01, 100), SPRAY, .unit = "kg/m³",
     .help = "Density of the air"},
    {IN_SCENE("viscosity", VALUE_REAL, def.air.viscosity), FROM(1e-6, 1e-3), SPRAY, .unit = "Pa s",
     .help = "Dynamic viscosity of the air"},
    {IN_SCENE("wind", VALUE_VECTOR, def.air.wind), FROM(-100, 100), SPRAY, .unit = "m/s",
     .help = "Velocity of the air far from any surface"},
    {IN_SCENE("jet", VALUE_SWITCH, def.air.jet), SPRAY,
     .help = "Whether a can drags a jet of air along"},
    {IN_SCENE("turbulence", VALUE_REAL, def.air.turbulence), FROM(0, 1), SPRAY,
     .help = "Gusts, as a share of the jet's local speed"},
};

static const Setting paper[] = {
    {IN_SCENE("center", VALUE_VECTOR, def.paper.center), A_PLACE, .help = "Middle of the paper"},
    {IN_SCENE("normal", VALUE_VECTOR, def.paper.normal), A_DIRECTION,
     .help = "The way that the paper and its wall face"},
    {IN_SCENE("size", VALUE_SIZE, def.paper.width), FROM(0.001, MAX_COORDINATE),
     OR_EACH("auto", AS_AUTO), .unit = "m",
     .help = "Width and height; a side that is auto follows the shape of the ground's photograph"},
    {IN_SCENE("resolution", VALUE_INT, def.paper.resolution), FROM(1, AS_MAX_RESOLUTION),
     OR_WORD("auto", AS_AUTO),
     .help = "Square texels across; auto is 1024, or more if the spray needs it"},
    {IN_SCENE("color", VALUE_COLOR, def.paper.color), .help = "Colour of the bare paper"},
    {IN_SCENE("ground", VALUE_FILE_NAME, ground_file), OR_WORD("none", 0),
     .help = "A PNG or JPEG photograph that the bare paper shows"},
    {IN_SCENE("stencil", VALUE_FILE_NAME, stencil_file), OR_WORD("none", 0),
     .help = "A PNG or JPEG that lies on the paper; its dark pixels block paint"},
    {IN_SCENE("stencil_center", VALUE_SIZE, def.paper.stencil_center), A_PLACE,
     .help = "Middle of the stencil, right and up from the paper's middle"},
    {IN_SCENE("stencil_size", VALUE_SIZE, def.paper.stencil_size), FROM(0.001, MAX_COORDINATE),
     OR_EACH("auto", AS_AUTO), .other_word = "paper", .other_value = STENCIL_SIZE_OF_PAPER,
     .unit = "m", .help = "The stencil's size; auto keeps its shape, and paper stretches it"},
    {IN_SCENE("stencil_angle_deg", VALUE_REAL, def.paper.stencil_angle_deg), FROM(-360, 360),
     .unit = "degrees", .help = "Turns the stencil anticlockwise about its middle"},
    {IN_SCENE("stencil_lifted", VALUE_SWITCH, stencil_lifted),
     .help = "On takes the stencil off the paper"},
    {IN_SCENE("enabled", VALUE_SWITCH, def.paper.enabled), SPRAY,
     .help = "Off takes the paper and its wall away, and leaves the parts"},
};

// clang-format off
static const Setting can[] = {
    AS_SHARED_CAN_FIELDS(SHARED_FIELD)
    {IN_CAN("path", VALUE_FILE_NAME, path_file), OR_WORD("none", 0), .built_in = path_words,
     .help = "A table of poses, G-code, an SVG drawing to trace, or passes over a rectangle or the parts"},
    {IN_CAN("path_speed", VALUE_REAL, path.speed), FROM(0.001, 1000), OR_WORD("auto", 0), .unit = "m/s",
     .help = "How fast the can moves; auto is as its file says, or else 0.3"},
    {IN_CAN("standoff", VALUE_REAL, tracing.standoff), FROM(0.001, 1000), .unit = "m",
     .help = "Distance from the nozzle to the surface, unless the path places the nozzle"},
    {IN_CAN("path_fit", VALUE_CHOICE, tracing.fit), .choices = fit_names,
     .help = "The part of an SVG file that is fitted to the paper"},
    {IN_CAN("path_format", VALUE_CHOICE, path.format), .choices = path_format_names,
     .help = "What a table or G-code holds, where the file does not say"},
    {IN_CAN("path_units", VALUE_CHOICE, path.units), .choices = path_units_names,
     .help = "Unit of length in the path's positions and speeds, if its file states none"},
    {IN_CAN("path_angles", VALUE_CHOICE, path.angles), .choices = path_angles_names,
     .help = "Unit of the path's angles, if its file states none"},
    {IN_CAN("path_position", VALUE_VECTOR, path.position), A_PLACE, OR_WORD("auto", NAN),
     .help = "Where the path's origin goes; auto is 0 0 0, but centres a plotter's G-code on the paper"},
    {IN_CAN("path_rotation_deg", VALUE_VECTOR, path.rotation_deg), FROM(-360, 360), .unit = "degrees",
     .help = "Turns the path about its origin, as rotation_deg turns a part"},
    {IN_CAN("path_tool_axis", VALUE_CHOICE, path.tool_axis), .choices = tool_axis_names,
     .help = "The axis of a robot's tool along which it sprays"},
    {IN_CAN("path_on_surface", VALUE_SWITCH, path.is_on_surface),
     .help = "Whether the path's points lie on the surface, with the nozzle a standoff back"},
    {IN_CAN("path_trigger", VALUE_CHOICE, path.trigger), .choices = trigger_rule_names,
     .help = "What works the trigger in G-code"},
    {IN_CAN("raster_center", VALUE_SIZE, raster.center), A_PLACE,
     .help = "Middle of the raster's rectangle, right and up from the paper's middle"},
    {IN_CAN("raster_size", VALUE_SIZE, raster.size), FROM(0.001, MAX_COORDINATE), OR_WORD("paper", 0),
     .unit = "m", .help = "Width and height of the raster's rectangle"},
    {IN_CAN("raster_spacing", VALUE_REAL, raster.spacing), FROM(1e-4, MAX_COORDINATE),
     OR_WORD("auto", AS_AUTO), .unit = "m",
     .help = "Distance from one pass to the next; auto is 0.02, or on parts what suits the spray"},
    {IN_CAN("raster_angle_deg", VALUE_REAL, raster.angle_deg), FROM(-360, 360), .unit = "degrees",
     .help = "Direction of the first pass: 0 is right, 90 is up; on parts, 0 is what suits each face"},
    {IN_CAN("clearance", VALUE_REAL, machine.clearance), FROM(0.001, 1000), OR_WORD("auto", AS_AUTO),
     SPRAY, .unit = "m", .help = "Gap that cover and --plan keep round the nozzle; auto is a quarter of the standoff"},
    {IN_CAN("max_speed", VALUE_REAL, machine.speed), FROM(0.001, 100), SPRAY, .unit = "m/s",
     .help = "The machine's top speed at the nozzle, for cover and --plan"},
    {IN_CAN("max_acceleration", VALUE_REAL, machine.acceleration), FROM(0.001, 1000), SPRAY,
     .unit = "m/s²", .help = "The machine's top acceleration, on straights and in bends"},
    {IN_CAN("max_turn_deg_s", VALUE_REAL, machine.turn_deg_s), FROM(0.1, 100000), SPRAY,
     .unit = "degrees/s", .help = "The fastest that the machine can turn the gun"},
    {IN_CAN("cap", VALUE_CHOICE, cap), .choices = cap_names, SPRAY,
     .help = "Sets the defaults of cone_deg, flow_g_s and dv50_um"},
    AS_SPRAY_CAN_FIELDS(SPRAY_FIELD)
    {IN_CAN("flow_ml_min", VALUE_REAL, by_volume.flow_ml_min), ABOVE(0, 60000), OR_WORD("unset", 0),
     SPRAY, .replaces = "flow_g_s", .unit = "mL/min",
     .help = "Liquid paint leaving the gun, in place of flow_g_s"},
    {IN_CAN("solids_by_volume", VALUE_REAL, by_volume.solids), FROM(0.001, 1), OR_WORD("unset", 0),
     SPRAY, .replaces = "solids", .is_share = true,
     .help = "Share of the liquid's volume that stays as dry film, in place of solids"},
    {IN_CAN("size_table", VALUE_FILE_NAME, size_file), OR_WORD("none", 0), SPRAY,
     .help = "A CSV file of measured sizes, in place of dv50_um and size_spread"},
    {IN_CAN("calibrated", VALUE_SWITCH, calibrated), SPRAY,
     .help = "Whether the can was fitted to measurements; if not, results are marked as illustrative"},
    AS_CLASSIC_CAN_FIELDS(CLASSIC_FIELD)
};
// clang-format on

static const Setting part[] = {
    {IN_PART("mesh", VALUE_FILE_NAME, file), OR_WORD("none", 0), SPRAY,
     .help = "An " MESH_FORMATS " file; a part must have one"},
    {IN_PART("units", VALUE_CHOICE, placement.units), .choices = unit_names, SPRAY,
     .help = "Unit of the mesh; auto is what its file states, or else m"},
    {IN_PART("position", VALUE_VECTOR, placement.position), A_PLACE, SPRAY,
     .help = "Where the file's origin goes"},
    {IN_PART("rotation_deg", VALUE_VECTOR, placement.rotation_deg), FROM(-360, 360), SPRAY,
     .unit = "degrees",
     .help = "Turns the part about its origin: about the scene's x, then y, then z"},
    {IN_PART("spin_rpm", VALUE_REAL, spin_rpm), FROM(-AS_MAX_SPIN_RPM, AS_MAX_SPIN_RPM), SPRAY,
     .unit = "1/min", .help = "Turns a minute, anticlockwise as seen from the axis's tip"},
    {IN_PART("spin_axis", VALUE_VECTOR, spin_axis), A_DIRECTION, SPRAY,
     .help = "Direction of the axis of spin, which goes through the pivot"},
    {IN_PART("pivot", VALUE_VECTOR, pivot), A_PLACE, OR_WORD("auto", NAN), SPRAY,
     .help = "The point that the part spins about and its path carries; auto is its position"},
    {IN_PART("path", VALUE_FILE_NAME, path_file), OR_WORD("none", 0), SPRAY,
     .help = "A table of the pivot's poses over time, as on a conveyor"},
    {IN_PART("path_speed", VALUE_REAL, path.speed), FROM(0.001, 1000), OR_WORD("auto", 0), SPRAY,
     .unit = "m/s", .help = "How fast the part travels; auto is as its path says, or else 0.3"},
    {IN_PART("path_format", VALUE_CHOICE, path.format), .choices = path_format_names, SPRAY,
     .help = "What the path's file holds, where it does not say"},
    {IN_PART("path_units", VALUE_CHOICE, path.units), .choices = path_units_names, SPRAY,
     .help = "Unit of length in the path's positions and speeds, if its file states none"},
    {IN_PART("path_angles", VALUE_CHOICE, path.angles), .choices = path_angles_names, SPRAY,
     .help = "Unit of the path's angles, if its file states none"},
    {IN_PART("role", VALUE_CHOICE, role), .choices = role_names, SPRAY,
     .help = "A mask catches paint too, but that is waste, and is not measured"},
    {IN_PART("color", VALUE_COLOR, color), SPRAY, .help = "Colour of the bare part"},
    {IN_PART("cell_mm", VALUE_REAL, cell_mm), FROM(0.01, 1000), OR_WORD("auto", 0), SPRAY,
     .unit = "mm", .help = "Size of the film's cells; auto is 1, or more on a large part"},
    {IN_PART("film_facing", VALUE_VECTOR, region.facing), A_DIRECTION, OR_WORD("any", NAN), SPRAY,
     .help = "Measure only surface that faces this way in the scene"},
    {IN_PART("film_facing_deg", VALUE_REAL, region.facing_deg), FROM(0, 180), SPRAY,
     .unit = "degrees", .help = "How far from film_facing a measured surface may face"},
    {IN_PART("film_size", VALUE_VECTOR, region.size), FROM(0.001, MAX_COORDINATE),
     OR_WORD("all", INFINITY), SPRAY, .unit = "m",
     .help = "Measure only surface in a box this large, along the scene's x, y and z"},
    {IN_PART("film_center", VALUE_VECTOR, region.center), A_PLACE, OR_WORD("auto", NAN), SPRAY,
     .help = "Middle of the film_size box, and where the report cuts the part"},
};

static const Setting film[] = {
    {IN_SCENE("center", VALUE_SIZE, film.center), A_PLACE, SPRAY,
     .help = "Middle of the measured rectangle, right and up from the paper's middle"},
    {IN_SCENE("size", VALUE_SIZE, film.size), FROM(0.001, MAX_COORDINATE), OR_WORD("paper", 0),
     SPRAY, .unit = "m", .help = "Width and height of the measured rectangle"},
    {IN_SCENE("gauge_mm", VALUE_REAL, film.gauge_mm), FROM(0.01, 1000), SPRAY, .unit = "mm",
     .help = "Side of the square that one reading averages over"},
    {IN_SCENE("target_um", VALUE_REAL, film.target_um), ABOVE(0, 1e6), OR_WORD("none", 0), SPRAY,
     .unit = "µm", .help = "The dry film that is specified"},
    {IN_SCENE("tolerance_percent", VALUE_REAL, film.tolerance_percent), FROM(0, 100), SPRAY,
     .unit = "%", .help = "How far a reading may lie from the target"},
    {IN_SCENE("within_percent", VALUE_REAL, film.within_percent), ABOVE(0, 100), SPRAY, .unit = "%",
     .help = "Share of the reachable surface that must be within tolerance for --plan to pass"},
    {IN_SCENE("runs", VALUE_SWITCH, def.runs), SPRAY,
     .help = "Whether wet paint mixes, and flows on the paper; off, it only dries"},
    {IN_SCENE("run_limit_um", VALUE_REAL, film.run_limit_um), ABOVE(0, 1e6), OR_WORD("none", 0),
     SPRAY, .unit = "µm", .help = "The most wet film that is specified; more brings a warning"},
};

static const Setting hand[] = {
    {IN_SCENE("palette", VALUE_PALETTE, hand.palette), OR_WORD("standard", 0), SPRAY,
     .help = "The colours in the window's toolbar; the number keys take the first ten"},
    {IN_SCENE("hiding_um", VALUE_REAL, hand.hiding_um), FROM(0.1, 10000), SPRAY, .unit = "µm",
     .help = "The dry film of the hand's paint that hides black"},
    {IN_SCENE("viscosity", VALUE_REAL, hand.viscosity), FROM(0.001, 1e6), SPRAY, .unit = "Pa s",
     .help = "Viscosity of the hand's paint as it lands; thinner paint runs sooner"},
    {IN_SCENE("dry_s", VALUE_REAL, hand.dry_s), FROM(0, 1e12), SPRAY, .unit = "s",
     .help = "Drying time of a coat of 25 µm of the hand's paint"},
};

static const Setting window[] = {
    {IN_SCENE("size", VALUE_PIXELS, window_size), FROM(16, 8192), .unit = "pixels",
     .help = "Width and height of the window and of screenshots"},
    {IN_SCENE("view", VALUE_CHOICE, first_view), .choices = view_names,
     .help = "The first view, unless the camera's position is given"},
    {IN_SCENE("air", VALUE_CHOICE, air_view), .choices = air_view_names, SPRAY,
     .help = "How the window, screenshots and videos show the air"},
};

static const Setting camera[] = {
    {IN_SCENE("position", VALUE_VECTOR, camera.position), A_PLACE, OR_WORD("auto", NAN),
     .help = "Where the camera is; auto frames the scene"},
    {IN_SCENE("target", VALUE_VECTOR, camera.target), A_PLACE, OR_WORD("auto", NAN),
     .help = "The point that the camera looks at"},
    {IN_SCENE("fov_deg", VALUE_REAL, camera.fov_deg), FROM(1, 170), .unit = "degrees",
     .help = "Vertical field of view"},
};

static_assert(COUNT_OF(can) <= MAX_SECTION_SETTINGS, "the longest section must fit");
static_assert(sizeof(AsModel) == sizeof(int), "choices are stored as ints");
static_assert(offsetof(AsPaperDef, height) == offsetof(AsPaperDef, width) + sizeof(double),
              "a size is two doubles in a row");

const SectionType section_types[SECTION_KINDS] = {
    [SECTION_SIMULATION] = {"simulation", simulation, COUNT_OF(simulation), false},
    [SECTION_AIR] = {"air", air, COUNT_OF(air), false},
    [SECTION_PAPER] = {"paper", paper, COUNT_OF(paper), false},
    [SECTION_CAN] = {"can", can, COUNT_OF(can), true},
    [SECTION_PART] = {"part", part, COUNT_OF(part), true},
    [SECTION_FILM] = {"film", film, COUNT_OF(film), false},
    [SECTION_HAND] = {"hand", hand, COUNT_OF(hand), false},
    [SECTION_WINDOW] = {"window", window, COUNT_OF(window), false},
    [SECTION_CAMERA] = {"camera", camera, COUNT_OF(camera), false},
};
