// No result depends on what a slot held before a particle was born in it.
#include "sim/world/state.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <stdlib.h>
#include <string.h>

// All ones is a NaN as a float, and out of range as an index.
static void poison(const AsSim *sim, const AsBuffer *buffer) {
    if (buffer->bytes == 0) {
        return;
    }
    void *ones = memset(scene_allocate(buffer->bytes, 1), 0xff, buffer->bytes);
    AsError error;
    assert_ok(as_buffer_write(&sim->device, buffer, 0, buffer->bytes, ones, &error), &error);
    free(ones);
}

static AsSim *create_puff(AsModel model, size_t count) {
    AsSimDef def = test_sim_def(model);
    def.paper.resolution = 64;
    AsCanDef can = as_can_def_default(model);
    can.position.z = 0.5;
    can.velocity = (AsVector){0, 0, -5};
    can.max_particles = count;
    scene_puff(&can, (double)count);
    return scene_create(def, &can, 1);
}

static void check_batch(AsModel model, size_t count) {
    AsSim *clean = create_puff(model, count), *poisoned = create_puff(model, count);
    poison(poisoned, &poisoned->pool.places);
    poison(poisoned, &poisoned->pool.motions);
    poison(poisoned, &poisoned->pool.indices);

    scene_run(clean, 1);
    scene_run(poisoned, 1);
    const Particles expected = scene_particles(clean), actual = scene_particles(poisoned);
    assert_int_equal(expected.count, count);
    assert_int_equal(actual.count, count);
    for (size_t k = 0; k < count; k++) {
        assert_int_equal(actual.at[k].id, k);
        assert_close(vector_distance(actual.at[k].position, expected.at[k].position), 0, 0);
        assert_close(vector_distance(actual.at[k].velocity, expected.at[k].velocity), 0, 0);
        assert_close(actual.at[k].diameter_um, expected.at[k].diameter_um, 0);
    }
    scene_finish(clean);
    scene_finish(poisoned);
    assert_int_equal(scene_hash(poisoned), scene_hash(clean));

    free(expected.at);
    free(actual.at);
    as_sim_destroy(clean);
    as_sim_destroy(poisoned);
}

TEST(batches_in_a_pool_of_nans_are_finite_and_exact) {
    const size_t counts[] = {1, 255, 256, 257};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        check_batch(AS_MODEL_SPRAY, counts[i]);
        check_batch(AS_MODEL_CLASSIC, counts[i]);
    }
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_in_a_pool_of_nans_are_finite_and_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
