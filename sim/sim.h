// The aerosol_sim library: fill in definitions, create, step by 1/60 s, query, destroy.
// Metres and seconds unless a name says otherwise; y is up. Always start a definition from its
// default function, so that fields added later get a value. Use a simulation from one thread at a
// time. A function that takes an AsError returns false or NULL after filling it in.
#ifndef AS_SIM_H
#define AS_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AS_FRAMES_PER_SECOND 60
#define AS_MAX_CANS 256
#define AS_MAX_RESOLUTION 16384
#define AS_MAX_PATH_ROWS 10000000
#define AS_MAX_RATE 1e12
#define AS_MAX_THREADS 1024
#define AS_MAX_UNDO_STROKES 32
#define AS_MAX_PARTS 64
#define AS_MAX_SPIN_RPM 10000
#define AS_MAX_TRIANGLES 20000000
#define AS_MAX_SIZE_ROWS 1000000
#define AS_SIZE_BINS 64
#define AS_SIZE_BINS_PER_OCTAVE 6
#define AS_DRYING_COAT_UM 25 // of dry film
#define AS_HOLDING_UM 200    // a wet film this thin stays where it is, by its yield stress of 2 Pa
#define AS_ALL_CANS (-1)
#define AS_AUTO (-1) // for rate, max_age_s and resolution: chosen to suit the scene

typedef struct AsSim AsSim;

typedef struct AsVector {
    double x, y, z;
} AsVector;

typedef struct AsColor {
    uint8_t r, g, b; // sRGB
} AsColor;

typedef enum AsStatus {
    AS_OK,
    AS_BAD_INPUT, // the caller can mend it, as with a scene too large for memory
    AS_FAILED,    // the machine or the GPU failed; only as_sim_destroy is safe afterwards
} AsStatus;

typedef struct AsError {
    AsStatus status;
    const char *section; // the config section at fault ("can", "paper", ...), or NULL
    const char *key;     // the config key at fault, or NULL
    int can;             // index of the can or the part at fault, or -1
    char message[1024];
} AsError;

typedef enum AsModel {
    AS_MODEL_SPRAY,
    AS_MODEL_CLASSIC
} AsModel;
typedef enum AsBackend {
    AS_BACKEND_AUTO,
    AS_BACKEND_CUDA,
    AS_BACKEND_CPU
} AsBackend;
typedef enum AsMemory {
    AS_MEMORY_MANAGED,
    AS_MEMORY_DEVICE
} AsMemory;
typedef enum AsSimd {
    AS_SIMD_AUTO,
    AS_SIMD_PORTABLE,
    AS_SIMD_AVX2,
    AS_SIMD_AVX512
} AsSimd;

// Poses between rows are interpolated. The can waits at the first row and stops at the last.
typedef struct AsPathRow {
    double time_s; // on the scene's clock; two rows at one time make a jump
    AsVector position;
    AsVector direction; // any length but zero; the classic model ignores it
    bool trigger;       // held until the next row
} AsPathRow;

// A point of a measured distribution. Between two, the volume is even in the diameter's logarithm.
typedef struct AsSizeRow {
    double diameter_um;  // 0.1 to 2000, never falling
    double volume_below; // never falling, from 0 in the first row to 1 in the last
} AsSizeRow;

typedef struct AsCanDef {
    AsVector position;
    AsColor color;
    bool steered;           // its path comes from as_sim_steer, as with a can in someone's hand
    double rate;            // particles a second, or AS_AUTO: see AsNoiseGoal
    uint64_t max_particles; // in the air at once; 0 is enough for the rate
    double start_s;
    double stop_s;         // INFINITY is never
    const AsPathRow *path; // replaces position and direction; copied
    size_t path_rows;

    // The spray model.
    AsVector direction;
    double speed;    // m/s at the nozzle
    double cone_deg; // full angle
    double flow_g_s;
    double dv50_um;
    double size_spread;     // Rosin-Rammler exponent
    double diameter_um;     // one size for all; 0 uses the distribution
    double solids;          // share of the mass
    double propellant;      // share of the mass
    double solids_density;  // kg/m3
    double solvent_density; // kg/m3
    double evaporation;     // m2/s lost from a droplet's squared diameter
    double hiding_um;       // the dry film that hides black

    const AsSizeRow *size_table; // replaces dv50_um and size_spread; copied
    size_t size_rows;
    double fan_deg;  // the full angle along a flat fan, with cone_deg across it; 0 is round
    double roll_deg; // anticlockwise from behind the can; at 0 a fan is upright, see docs/model.md
    const double *path_roll_deg; // one for each row of the path, to replace roll_deg; may be NULL

    // The classic model.
    AsVector velocity;
    double radius;
    uint64_t burst; // particles in the outermost shell, released at start_s

    double max_age_s; // in place of the scene's, which AS_AUTO keeps

    // The spray model's paint, once it has landed.
    double viscosity; // Pa s, as it lands
    double dry_s;     // in which a coat of AS_DRYING_COAT_UM dries; the time grows with the film

    // One for each row of the path, held until the next row, to replace flow_g_s; may be NULL.
    // `rate` then holds at the highest flow, and fewer particles are born at a lower one.
    const double *path_flow_g_s;

    // How a fan's paint is spread along it; see docs/model.md.
    double fan_beta;  // 1 is even, 1.5 an ellipse, and more a bell
    double fan_split; // parts it into two lobes, whose middles lie this far out, from 0 to 1
} AsCanDef;

typedef enum AsAirModel {
    AS_AIR_AUTO,  // the closed form for a scene with only paper, and solved air for one with parts
    AS_AIR_JET,   // the closed form: right on a flat wall
    AS_AIR_SOLVED // worked out on a grid round each can that sprays
} AsAirModel;

typedef struct AsAirDef {
    double density;   // kg/m3
    double viscosity; // Pa s
    AsVector wind;    // m/s, far from any surface
    bool jet;
    double turbulence; // share of the jet's local speed
    AsAirModel model;
} AsAirDef;

// Lies on the paper. Parcels that land where it is not 0 count as masked, and paint the stencil.
typedef struct AsStencil {
    const uint8_t *blocked; // rows top first; copied. NULL is no stencil
    int width, height;
} AsStencil;

// A picture that fills the paper and keeps its shape, so two of its edges may be cut off.
typedef struct AsPhoto {
    const AsColor *pixels; // rows top first; copied. NULL is no picture
    int width, height;
} AsPhoto;

typedef struct AsPaperDef {
    AsVector center;
    AsVector normal;
    double width, height;
    int resolution; // texels across, or AS_AUTO; they are square
    AsColor color;
    bool enabled; // false takes the paper and its wall away; the spray model only
    AsStencil stencil;
    double largest_texel; // that AS_AUTO may choose, where the limits allow; INFINITY is any

    AsPhoto ground;           // what the bare paper shows, in place of its colour
    double stencil_center[2]; // right and up from the paper's
    // The stencil's width and height. One that is AS_AUTO follows from the other and the picture's
    // shape; with both, the picture is as large as fits the paper.
    double stencil_size[2];
    double stencil_angle_deg; // anticlockwise about its middle
} AsPaperDef;

// A rotation. It may have any length but zero, and {1, 0, 0, 0} is none.
typedef struct AsQuaternion {
    double w, x, y, z;
} AsQuaternion;

// From one row to the next a part moves straight and turns the shorter way, each at a steady rate.
// It waits at the first row and stops at the last, and cannot jump.
typedef struct AsPartRow {
    double time_s;     // on the scene's clock
    AsVector position; // of its pivot, in the world
    AsQuaternion turn; // about the pivot, from its pose at rest
} AsPartRow;

typedef enum AsPartRole {
    AS_ROLE_PART, // it is there to be coated
    AS_ROLE_MASK  // its paint is waste, and counts as masked
} AsPartRole;

// A mesh that catches paint and turns the air; the spray model only. It may be open, thin or
// non-manifold, and have cracks, repeated faces and solids that overlap. Its arrays are copied.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): fields keep their order
typedef struct AsPartDef {
    const float *vertices; // x, y and z of each, from `position`
    size_t vertex_count;
    const uint32_t *triangles; // three vertex numbers each, anticlockwise seen from the front
    size_t triangle_count;
    AsColor color;
    double cell_size;  // of its film; 0 is 1 mm, or coarser where that would take millions of cells
    AsVector position; // in the world; it keeps a far part's vertices small, and so exact
    double largest_cell; // that a cell_size of 0 may stand for, unless this is 0 too
    AsPartRole role;

    // Motion. The fields above give its pose at rest, in which its bounds and its facets stay.
    AsVector pivot;        // from `position`: the point that it spins about, and its path carries
    double spin_rpm;       // anticlockwise as seen from the axis's tip, from time 0 on
    AsVector spin_axis;    // at rest; the path turns it with the part
    const AsPartRow *path; // may be NULL
    size_t path_rows;
} AsPartDef;

// The point of a part that is at p at rest is now at origin + p.x * x + p.y * y + p.z * z.
typedef struct AsPartPose {
    AsVector origin, x, y, z;
} AsPartPose;

// A rate of AS_AUTO is what two cores fly at 60 fps, or more if this goal needs it: up to 3e7,
// and to what max_particles has room for.
typedef struct AsNoiseGoal {
    double noise_um;   // the standard deviation of a reading between seeds; 0 is no goal
    double film_um;    // where the film is this thick
    double gauge;      // the side of a square reading
    bool behind_parts; // it holds for the paper behind parts too
} AsNoiseGoal;

typedef void AsProgress(void *context, double done); // from 0 to 1

typedef struct AsSimDef {
    AsModel model;
    uint64_t seed;
    AsVector gravity;
    double max_age_s; // AS_AUTO gives each can as long as its paint needs to land
    double drag;      // classic, 1/m
    double blend;     // classic: how far one hit moves its texel to the can's colour
    AsAirDef air;
    AsPaperDef paper;
    const AsCanDef *cans; // copied
    int can_count;
    int part_count;
    const AsPartDef *parts;
    AsProgress *progress; // called by as_sim_create while it prepares the parts; may be NULL
    void *progress_context;

    AsBackend backend;
    AsMemory memory;
    int threads; // 0 is one a core
    AsSimd simd;
    bool record_hits;     // keep each frame's impacts for as_sim_hits
    uint64_t first_frame; // where the clock starts
    AsNoiseGoal noise_goal;
    bool runs; // wet paint mixes, and flows on the paper; otherwise it only dries
} AsSimDef;

// emitted is the sum of the six counts after refused, at every frame.
typedef struct AsLedger {
    uint64_t emitted;
    uint64_t refused; // did not fit the can's max_particles
    uint64_t airborne, on_paper, on_parts, masked, missed, expired;
} AsLedger;

typedef struct AsTotals {
    AsLedger particles;
    double solids_emitted_mm3; // 0 in the classic model
    double solids_landed_mm3;
    double transfer_efficiency; // NaN until something is emitted; classic goes by count

    // One standard deviation, from the limited number of particles. The model's error is not in it.
    double solids_landed_error_mm3, transfer_efficiency_error;
    double solids_g, solvent_g, propellant_g; // that have left the cans
    double solids_landed_g;
    double solvent_mm3; // that has left the cans
} AsTotals;

// Spray by the diameter that it had at the nozzle. Bin i starts at 2^(i/6) um, and the outer two
// take what lies beyond them. Landed is on the paper or a part.
typedef struct AsSizes {
    uint64_t emitted[AS_SIZE_BINS];
    double emitted_mm3[AS_SIZE_BINS], landed_mm3[AS_SIZE_BINS]; // of solids
    double smallest_um, largest_um;                             // that the cans can make
} AsSizes;

typedef struct AsCanState {
    AsVector position;
    AsVector direction; // unit; classic: along the velocity
    AsColor color;
    bool spraying;
    double rate; // particles a second while it sprays; never AS_AUTO
    uint64_t capacity;
    bool steered;
    double max_age_s; // never AS_AUTO
} AsCanState;

// The parts of a frame. The last three are a renderer's.
typedef enum AsStage {
    AS_STAGE_PLAN,    // emits, lists the batches and sends the tables
    AS_STAGE_AIR,     // solves the air
    AS_STAGE_FLY,     // moves the particles, lands them and adds them to the mist
    AS_STAGE_COAT,    // turns hits into film and colour
    AS_STAGE_FLOW,    // moves wet paint
    AS_STAGE_SETTLE,  // fetches the tallies, and keeps the ledger and the log for undo
    AS_STAGE_SCAN,    // finds the parts in the picture
    AS_STAGE_COMPOSE, // shades the pixels
    AS_STAGE_FETCH,   // brings the picture to the host
    AS_STAGES
} AsStage;

const char *as_stage_name(AsStage stage); // "plan" and so on

typedef struct AsInfo {
    AsModel model;
    AsBackend backend; // never auto
    AsMemory memory;   // meaningful on CUDA only
    AsSimd simd;       // never auto
    int threads;
    char device[256];
    char reason[256]; // why auto chose this back end; empty if it was named
    int can_count;
    int paper_columns, paper_rows;
    double texel_size;
    uint64_t capacity; // of all cans
    uint64_t bytes;    // allocated on the back end
    uint64_t frame;    // the clock
    uint64_t sub_steps;
    int part_count;
    bool has_paper;
    uint64_t revision;         // counts clears, resets, edits, undos and redos
    double stage_s[AS_STAGES]; // spent since the start or the last reset, by the back end's clock
    AsAirModel air_model;      // never auto
    uint64_t air_cell_updates; // that solving it has taken
} AsInfo;

typedef struct AsPartInfo {
    AsVector low, high; // its bounds at rest
    uint64_t triangles; // of its definition, without those that are flat, repeated or buried
    bool closed;        // solid: paint reaches only one side of most of its surface
    double area_m2;     // of its film, which covers each side that can be reached from outside
    uint64_t cells;
    double cell_size;   // the most that a cell of its film measures either way, near enough
    double map_spacing; // of the distance map's nodes at its surface, at most
} AsPartInfo;

typedef struct AsWetness {
    double wet_um;     // the depth of paint that has not set, with its solvent
    double wettest_um; // the most that that has been
    double drying_s;   // from now until it is dry
    // On the paper, how far the paint has come downhill. Paint on a part stays in place, and this
    // is how far its surface would slide before it holds, up to the part's size.
    double run_mm;
} AsWetness;

// A cell of a part's film, or a piece of one. Facets cover each side that has a film once.
typedef struct AsFacet {
    AsVector corners[4]; // anticlockwise seen from the painted side
    int corner_count;    // 3 or 4
    AsVector normal;     // towards the painted side
    double area_m2;
    double film_um;
    AsColor color;
    bool back;         // of a triangle that has a film on both sides
    uint32_t triangle; // in the part's definition
    uint32_t cell;     // that it is a piece of, for as_sim_read_part_film
    AsWetness wetness;
} AsFacet;

typedef struct AsFilmStats {
    double mean_um, max_um, solids_mm3;
    double ran_off_mm3; // solids that have run over an edge of the paper or onto the stencil
} AsFilmStats;

typedef struct AsParticle {
    int can;
    uint64_t id;
    AsVector position, velocity;
    double diameter_um; // 0 in the classic model
    double age_s;
} AsParticle;

typedef enum AsSurface {
    AS_SURFACE_PAPER,
    AS_SURFACE_WALL,
    AS_SURFACE_STENCIL,
    AS_SURFACE_PART,
    AS_SURFACE_MASK // a part with that role
} AsSurface;

typedef struct AsHit {
    int can;
    uint64_t id;
    double time_s;
    AsVector position;
    double diameter_um;
    AsSurface surface;
    int part;      // -1 unless it is on a part or a mask
    uint32_t cell; // of that part's film
} AsHit;

AsSimDef as_sim_def_default(AsModel model);
AsCanDef as_can_def_default(AsModel model);
AsPartDef as_part_def_default(void);

AsPartPose as_part_pose(const AsPartDef *part, double time_s); // of a definition that is valid

// Checks a definition as as_sim_create does, but for memory and the back end.
bool as_sim_def_check(const AsSimDef *def, AsError *error);
AsSim *as_sim_create(const AsSimDef *def, AsError *error);
void as_sim_destroy(AsSim *sim); // takes NULL

bool as_sim_step(AsSim *sim, AsError *error);
// In place of steps in which nothing would happen: if no paint flies or flows, moves the clock on
// to just before the next particle, or by `most_frames`. Returns the number of frames skipped.
uint64_t as_sim_skip(AsSim *sim, uint64_t most_frames);
bool as_sim_clear_paper(AsSim *sim, AsError *error); // and parts; the ledger and air are kept

// A painting is all the paint on the paper, the parts and the stencil, wet or dry, as a block of
// bytes that compresses well. The caller frees it. NULL is a failure.
void *as_sim_save_painting(AsSim *sim, size_t *bytes, AsError *error);
// Replaces the paint by a painting, as wet as it was when it was saved. Like clearing, it forgets
// all strokes and keeps the ledger and the air. One of other surfaces or from another version of
// the library is AS_BAD_INPUT, and changes nothing.
bool as_sim_load_painting(AsSim *sim, const void *painting, size_t bytes, AsError *error);

// Starts again from the first frame with another seed: bare surfaces, clear air, and counts of
// zero. It paints as a new simulation would, but keeps its memory and its prepared parts.
bool as_sim_reset(AsSim *sim, uint64_t seed, AsError *error);

// Changes a running scene, keeping the paint, the air and the ledger. `def->cans[i]` carries on
// from the can that was number `previous[i]`, or is new if that is -1. Particles in the air keep
// the paint they were born with; those of a removed can have -1 for their can from then on.
// The model, the back end, the parts, and the paper but for its stencil cannot change. After
// AS_BAD_INPUT, which includes not fitting in memory, the old scene runs on.
bool as_sim_update(AsSim *sim, const AsSimDef *def, const int *previous, AsError *error);

// Adds rows, from now on, to the path of a steered can. It sprays as far as its last row, so give
// it one at the end of each frame that it sprays in. With the same max_age_s, the same rows as
// a fixed path give the same painting. AS_AUTO chooses it for the pose in the can's definition.
bool as_sim_steer(AsSim *sim, int can, const AsPathRow *rows, size_t count, AsError *error);

// A stroke is what a steered can sprays from now until its next one. Undoing the latest takes back
// its paint, its drips, its particles, its counts and its rows, and keeps what other cans have
// painted since. Older paint is laid again over the next steps, or at once when the film is read.
// What its jet did to other paint in solved air stays. Clearing the paper forgets all strokes.
bool as_sim_begin_stroke(AsSim *sim, int can, AsError *error);
bool as_sim_undo_stroke(AsSim *sim, AsError *error);
int as_sim_undoable_strokes(const AsSim *sim);

// Puts back the stroke that was undone last, as if it never had been: what it had in the air has
// flown on unseen. Undone strokes are gone for good once a stroke begins, one of their cans is
// steered to spray again, or the paper is cleared.
bool as_sim_redo_stroke(AsSim *sim, AsError *error);
int as_sim_redoable_strokes(const AsSim *sim);

AsInfo as_sim_info(const AsSim *sim);
AsTotals as_sim_totals(const AsSim *sim);
AsTotals as_sim_can_totals(const AsSim *sim, int can);
AsCanState as_sim_can_state(const AsSim *sim, int can);
bool as_sim_is_flowing(const AsSim *sim);  // wet paint is on the move
double as_sim_stop_time(const AsSim *sim); // when the last can stops; INFINITY if one never does
bool as_sim_is_finished(const AsSim *sim); // the cans have stopped, and no paint flies or flows

AsSizes as_sim_sizes(const AsSim *sim, int can); // or AS_ALL_CANS; empty in the classic model
double as_sizes_edge_um(const AsSizes *sizes, int edge); // bin i lies from edge i to edge i + 1
// The diameter below which this share of the volume lies: 0.5 gives Dv50. NaN if there is none.
double as_sizes_percentile_um(const AsSizes *sizes, bool landed, double share);

// A parcel's paint lands on a small patch, so readings scatter less than a count of parcels would.
// This is the share of that variance which is left in square readings with this side.
double as_sim_noise_share(const AsSim *sim, bool on_parts, double gauge);

// Rows of the paper, top first, paper_columns texels each.
bool as_sim_read_film(AsSim *sim, int first_row, int rows, double *film_um, AsError *error);
bool as_sim_read_colors(AsSim *sim, int first_row, int rows, AsColor *colors, AsError *error);
bool as_sim_read_wetness(AsSim *sim, int first_row, int rows, AsWetness *wetness, AsError *error);
bool as_sim_film_stats(AsSim *sim, AsFilmStats *stats, AsError *error);
bool as_sim_hash(AsSim *sim, uint64_t *hash, AsError *error); // of film, colours and counts

// The mean air at these places in the world, in m/s: the wind, and the jets of the cans that
// sprayed in the latest frame. It is 0 in the classic model and behind the wall, and means nothing
// in a solid.
bool as_sim_read_air(AsSim *sim, const AsVector *places, size_t count, AsVector *velocities,
                     AsError *error);

AsPartInfo as_sim_part_info(const AsSim *sim, int part);
typedef void AsFacetVisitor(void *context, const AsFacet *facet);
bool as_sim_part_facets(AsSim *sim, int part, AsFacetVisitor *visit, void *context, AsError *error);

// All of a part's film in one copy: AsPartInfo.cells numbers. Its facets say where each cell lies.
bool as_sim_read_part_film(AsSim *sim, int part, double *film_um, AsError *error);

// These two leave out parts that move.
// How far it is from a place to the nearest part or the wall, or `most` if that is less.
double as_sim_clearance(const AsSim *sim, AsVector place, double most);
// Whether a straight line touches no part and stays in front of the wall.
bool as_sim_is_in_sight(const AsSim *sim, AsVector from, AsVector to);

// Visit the particles in the air, and the last frame's impacts, ordered by can and id.
typedef void AsParticleVisitor(void *context, const AsParticle *particle);
typedef void AsHitVisitor(void *context, const AsHit *hit);
bool as_sim_particles(AsSim *sim, AsParticleVisitor *visit, void *context, AsError *error);
bool as_sim_hits(AsSim *sim, AsHitVisitor *visit, void *context, AsError *error);

#ifdef __cplusplus
}
#endif

#endif
