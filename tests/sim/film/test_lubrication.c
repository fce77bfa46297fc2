// The flow of a liquid that does not dry, against theory and a measurement (docs/validation.md).
// The liquid is poured straight onto the texels.
#include "sim/world/film.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <stdlib.h>

#define GRAVITY 9.81
#define DENSITY 1000.0
#define SURFACE_TENSION 0.028
#define HIT_UM 0.01

typedef struct Plate {
    AsSim *sim;
    int columns, rows;
    double texel;
    AsPigment liquid;
    AsBuffer entries;
    double *depth_um; // to pour
} Plate;

// Downhill is down the paper's columns. A slope of NAN is no gravity.
static Plate open_plate(int columns, int rows, double texel, double slope_deg, double viscosity) {
    AsSimDef def = test_sim_def(AS_MODEL_SPRAY);
    const double slope = slope_deg * AS_PI / 180;
    def.gravity =
        isnan(slope) ? (AsVector){0} : (AsVector){0, -GRAVITY * sin(slope), -GRAVITY * cos(slope)};
    def.paper.width = columns * texel;
    def.paper.height = rows * texel;
    def.paper.resolution = columns;
    const Plate plate = {scene_create(def, NULL, 0),
                         columns,
                         rows,
                         texel,
                         {.id = 1,
                          .film_um = HIT_UM,
                          .drying_s = 1e9f,
                          .swell = 1,
                          .log2_viscosity = (float)log2(viscosity),
                          .solids_density = (float)DENSITY},
                         .depth_um =
                             scene_allocate((size_t)columns * (size_t)rows, sizeof(double))};
    return plate;
}

static void close_plate(Plate *plate) {
    as_buffer_destroy(&plate->sim->device, &plate->entries);
    as_sim_destroy(plate->sim);
    free(plate->depth_um);
}

static void pour(Plate *plate) {
    AsSim *sim = plate->sim;
    const uint32_t spans = sim->paper.first_card_span;
    AsSpanHits *entries = scene_allocate(spans, sizeof *entries);
    AsCoating film = as_coating_of(sim);
    film.span_count = 0;
    for (uint32_t texel = 0; texel < film.first_cell; texel++) {
        const uint32_t span = texel / AS_TEXELS_PER_SPAN;
        if (plate->depth_um[texel] > 0) {
            film.span_count += film.span_count == 0 || entries[film.span_count - 1].span != span;
            entries[film.span_count - 1].span = span;
            entries[film.span_count - 1].hits[texel % AS_TEXELS_PER_SPAN] =
                (uint32_t)lround(plate->depth_um[texel] / HIT_UM);
        }
    }
    AsError error;
    assert_ok(plate->entries.bytes > 0 ||
                  as_buffer_create(&sim->device, &plate->entries, AS_BUFFER_RESIDENT,
                                   spans * sizeof *entries, &error),
              &error);
    film.log = (AsHitLog){.entries = plate->entries.device, .room = spans};
    film.logged_paint = plate->liquid;
    assert_ok(as_buffer_write(&sim->device, &plate->entries, 0, film.span_count * sizeof *entries,
                              entries, &error) &&
                  as_launch_on_paper(&sim->device, AS_PASS_RECOAT, &film, &error) &&
                  as_flow_wake(&sim->paper.flow, &sim->device, &error),
              &error);
    free(entries);
}

static void pour_rows(Plate *plate, int first, int end, double depth_um) {
    for (int texel = first * plate->columns; texel < end * plate->columns; texel++) {
        plate->depth_um[texel] = depth_um;
    }
    pour(plate);
}

static void run_until(const Plate *plate, double seconds) {
    scene_run(plate->sim,
              (int)(seconds * AS_FRAMES_PER_SECOND) - (int)as_sim_info(plate->sim).frame);
}

// From the paper's top, to where the depth in a column falls through half of a pinned bead's.
static double front_in(const Plate *plate, int column) {
    const double edge_um = 400;
    double *film_um = scene_film(plate->sim);
    int row = plate->rows - 2;
    while (row > 0 && film_um[row * plate->columns + column] < edge_um) {
        row--;
    }
    const double last = film_um[row * plate->columns + column];
    const double next = film_um[(row + 1) * plate->columns + column];
    free(film_um);
    return plate->texel * (row + 0.5 + (last - edge_um) / (last - next));
}

static void check_even_film(double texel, double slope_deg, double viscosity, double depth) {
    const int rows = (int)(0.08 / texel);
    Plate plate = open_plate(32, rows, texel, slope_deg, viscosity);
    pour_rows(&plate, 0, rows, 1e6 * depth);
    run_until(&plate, 1);
    double *film_um = scene_film(plate.sim);
    double upper_um = 0;
    for (int i = 0; i < rows / 2 * plate.columns; i++) {
        upper_um += film_um[i];
    }
    const double flux = texel * (0.5 * rows * depth - 1e-6 * upper_um / plate.columns);
    const double theory =
        DENSITY * GRAVITY * sin(slope_deg * AS_PI / 180) * pow(depth, 3) / (3 * viscosity);
    print_message("Even film: %.4f of the flux\n", flux / theory);
    assert_relative(flux, theory, 0.01);
    free(film_um);
    close_plate(&plate);
}

TEST(an_even_film_slides_with_nusselts_flux) {
    check_even_film(0.001, 90, 0.1, 400e-6);
    check_even_film(0.002, 30, 1, 1000e-6);
    check_even_film(0.00025, 60, 0.3, 700e-6); // cells of 16 texels
}

// Huppert 1982: x^3 = 9 A^2 g sin(a) t / (4 nu), for a cross-section A.
TEST(a_released_volume_follows_the_similarity_solution) {
    const double viscosity = 5, area = 0.04 * 0.01, top = 0.02;
    Plate plate = open_plate(16, 112, 0.005, 70, viscosity);
    pour_rows(&plate, 4, 12, 10000);
    const double times_s[] = {10, 30, 80};
    double fronts[3];
    for (int i = 0; i < 3; i++) {
        run_until(&plate, times_s[i]);
        fronts[i] = front_in(&plate, 8) - top;
        const double theory = cbrt(9 * area * area * GRAVITY * sin(70 * AS_PI / 180) * times_s[i] *
                                   DENSITY / (4 * viscosity));
        print_message("Released volume at %g s: %.3f of the length\n", times_s[i],
                      fronts[i] / theory);
        assert_relative(fronts[i], theory, 0.1);
    }
    const double exponent = log(fronts[2] / fronts[0]) / log(times_s[2] / times_s[0]);
    print_message("Released volume: exponent %.3f\n", exponent);
    assert_relative(exponent, 1.0 / 3, 0.1);
    close_plate(&plate);
}

static double wave_at(const Plate *plate, int texel, double wave_number) {
    return cos(wave_number * plate->texel * (texel % plate->columns + 0.5));
}

// Orchard 1962.
TEST(a_ripple_decays_at_orchards_rate) {
    const double depth = 0.001, viscosity = 1.5, wave_number = 2 * AS_PI / 0.014, height_um = 150;
    Plate plate = open_plate(56, 16, 0.001, NAN, viscosity);
    const int texels = plate.columns * plate.rows;
    for (int i = 0; i < texels; i++) {
        plate.depth_um[i] = 1e6 * depth + height_um * wave_at(&plate, i, wave_number);
    }
    pour(&plate);
    run_until(&plate, 2);
    double *film_um = scene_film(plate.sim), left_um = 0;
    for (int i = 0; i < texels; i++) {
        left_um += 2 * film_um[i] * wave_at(&plate, i, wave_number) / texels;
    }
    const double rate = log(height_um / left_um) / 2;
    const double theory = SURFACE_TENSION * pow(depth, 3) * pow(wave_number, 4) / (3 * viscosity);
    print_message("Ripple: %.3f of the rate\n", rate / theory);
    assert_relative(rate, theory, 0.1);
    free(film_um);
    close_plate(&plate);
}

// Lister 1992: silicone oil from a point onto glass, as digitised by Chuang and Barba in
// barbagroup/geoclaw-landspill-paper.
static void check_fronts(double texel, int first, int end) {
    const double times_s[] = {32, 59, 122, 271, 486, 727};
    const double measured[] = {0.097, 0.146, 0.245, 0.444, 0.692, 0.943};
    const double feed = 1.48e-6, every_s = 0.25, above = 0.16;
    const int half = (int)((0.12 + 0.25 * measured[end - 1]) / texel),
              source_row = (int)(above / texel);
    Plate plate = open_plate(2 * half + 1, (int)((above + 1.2 * measured[end - 1]) / texel), texel,
                             2.5, 1.13e-3 * DENSITY);
    plate.depth_um[source_row * plate.columns + half] = 1e6 * feed * every_s / (texel * texel);
    for (int pours = 1, i = first; i < end; pours++) {
        pour(&plate);
        run_until(&plate, pours * every_s);
        if (pours * every_s >= times_s[i]) {
            const double front = front_in(&plate, half) - texel * (source_row + 0.5);
            print_message("Oil at %g s: %.1f cm, %.3f of the measured\n", times_s[i], 100 * front,
                          front / measured[i]);
            assert_relative(front, measured[i], 0.1);
            i++;
        }
    }
    assert_close(scene_film_stats(plate.sim).ran_off_mm3, 0, 0);
    assert_relative(scene_film_stats(plate.sim).solids_mm3, 1e9 * feed * times_s[end - 1], 1e-5);
    close_plate(&plate);
}

TEST(oil_spreads_down_a_plate_as_measured) {
    check_fronts(0.008, 0, 3);
    check_fronts(0.025, 3, 6);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_even_film_slides_with_nusselts_flux),
        cmocka_unit_test(a_released_volume_follows_the_similarity_solution),
        cmocka_unit_test(a_ripple_decays_at_orchards_rate),
        cmocka_unit_test(oil_spreads_down_a_plate_as_measured),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
