// With the CPU's maths, the CUDA flight kernels must give the CPU passes' very bits.
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"
#include "tests/support/meshes.h"
#include "tests/warps/kernels.h"

#define FRAMES 16

static bool is_on_warps;
static int launches_on_warps;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void __real_as_cpu_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight);
void __wrap_as_cpu_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight);

void __wrap_as_cpu_particles(const AsDevice *device, AsParticlePass pass, const AsFlight *flight) {
    if (is_on_warps && (pass == AS_PASS_FLY_PARCELS || pass == AS_PASS_FLY_POINTS)) {
        launches_on_warps++;
        fly_on_warps(pass, flight);
    } else {
        __real_as_cpu_particles(device, pass, flight);
    }
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static Outcome same_tour_on_warps(Tour tour) {
    is_on_warps = false;
    const Outcome expected = tour_outcome(tour);
    is_on_warps = true;
    launches_on_warps = 0;
    const Outcome outcome = tour_outcome(tour);
    assert_true(launches_on_warps >= tour.frames);
    assert_same_outcome(outcome, expected);
    assert_int_equal(outcome.info.sub_steps, expected.info.sub_steps);
    return outcome;
}

static Outcome same_outcome_on_warps(AsSimDef def) {
    return same_tour_on_warps((Tour){def, FRAMES, false});
}

TEST(the_spray_kernel_gives_the_cpus_bits) {
    const AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CPU, AS_MEMORY_DEVICE);
    assert_true(same_outcome_on_warps(def).ledger.on_paper > 1000);
}

TEST(the_spray_kernel_gives_the_cpus_bits_among_parts) {
    const AsSimDef def = tour_def_with_parts(AS_BACKEND_CPU, AS_MEMORY_DEVICE);
    assert_true(same_outcome_on_warps(def).ledger.on_parts > 1000);
}

TEST(the_spray_kernel_gives_the_cpus_bits_among_parts_that_move) {
    AsSimDef def = tour_def_with_motion(AS_BACKEND_CPU, AS_MEMORY_DEVICE);
    def.air.model = AS_AIR_JET;
    def.air.wind = (AsVector){0.3, 0.1, 0};
    const AsLedger ledger = same_tour_on_warps((Tour){def, 3, false}).ledger;
    assert_true(ledger.on_parts > 300 && ledger.masked > 30);
}

TEST(a_warps_search_finds_the_first_touch_on_fine_meshes_with_hollows) {
    AsPartDef parts[] = {mesh_sphere((AsVector){0, 0, 0.06}, 0.06, 0.2, 41),
                         mesh_plate((AsVector){0.04, 0, 0.11}, 0.08, 0.1, 19)};
    AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CPU, AS_MEMORY_DEVICE);
    def.parts = parts;
    def.part_count = COUNT_OF(parts);
    assert_true(same_outcome_on_warps(def).ledger.on_parts > 1000);
    mesh_discard(&parts[0]);
    mesh_discard(&parts[1]);
}

// A path that meets one of them crosses every box, which fills the stack, and touches them all.
TEST(a_warps_search_settles_a_tie_among_a_pile_of_triangles_as_the_cpu_does) {
    static const float corners[] = {-0.007f, -0.007f, 0.1f, 0.007f, -0.007f, 0.1f, 0, 0.007f, 0.1f};
    static uint32_t pile[3 * 521];
    for (uint32_t i = 0; i < COUNT_OF(pile); i++) {
        pile[i] = i % 3;
    }
    const AsPartDef part = {.vertices = corners,
                            .vertex_count = 3,
                            .triangles = pile,
                            .triangle_count = COUNT_OF(pile) / 3,
                            .cell_size = 0.02};
    AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CPU, AS_MEMORY_DEVICE);
    def.parts = &part;
    def.part_count = 1;
    assert_true(same_outcome_on_warps(def).ledger.on_parts > 100);
}

TEST(the_classic_kernel_gives_the_cpus_bits) {
    const AsSimDef def = tour_def(AS_MODEL_CLASSIC, AS_BACKEND_CPU, AS_MEMORY_DEVICE);
    assert_true(same_outcome_on_warps(def).ledger.on_paper > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spray_kernel_gives_the_cpus_bits),
        cmocka_unit_test(the_spray_kernel_gives_the_cpus_bits_among_parts),
        cmocka_unit_test(the_spray_kernel_gives_the_cpus_bits_among_parts_that_move),
        cmocka_unit_test(a_warps_search_finds_the_first_touch_on_fine_meshes_with_hollows),
        cmocka_unit_test(a_warps_search_settles_a_tie_among_a_pile_of_triangles_as_the_cpu_does),
        cmocka_unit_test(the_classic_kernel_gives_the_cpus_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
