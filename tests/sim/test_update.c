// Changing a running scene. scene_run checks that the ledger closes after each frame.
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

static const AsModel models[] = {AS_MODEL_SPRAY, AS_MODEL_CLASSIC};
static const int same_order[] = {0, 1};

static AsSimDef small_scene(AsModel model) {
    AsSimDef def = test_sim_def(model);
    def.paper.resolution = 64;
    def.max_age_s = 0.3;
    return def;
}

static AsCanDef can_at(AsModel model, double x, double rate) {
    AsCanDef can = as_can_def_default(model);
    can.position.x = x;
    can.rate = rate;
    return can;
}

static bool update(AsSim *sim, AsSimDef def, const AsCanDef *cans, int count, const int *previous,
                   AsError *error) {
    def.cans = cans;
    def.can_count = count;
    return as_sim_update(sim, &def, previous, error);
}

TEST(moving_to_a_larger_and_a_smaller_pool_changes_nothing_else) {
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        const AsSimDef def = small_scene(models[m]);
        AsCanDef cans[] = {can_at(models[m], 0, 6000), can_at(models[m], 0.1, 9000)};
        cans[0].max_particles = cans[1].max_particles = 4000;
        AsSim *left_alone = scene_create(def, cans, 2);
        AsSim *edited = scene_create(def, cans, 2);
        const uint64_t sizes[] = {400000, 4000, 9000};
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            scene_run(left_alone, 11);
            scene_run(edited, 11);
            const uint64_t bytes_before = as_sim_info(edited).bytes;
            const bool grows = sizes[i] > cans[1].max_particles;
            cans[1].max_particles = sizes[i];
            AsError error;
            assert_ok(update(edited, def, cans, 2, same_order, &error), &error);
            assert_int_equal(as_sim_info(edited).capacity, 4000 + sizes[i]);
            assert_true((as_sim_info(edited).bytes > bytes_before) == grows);
        }
        scene_run(left_alone, 30);
        scene_run(edited, 30);
        assert_true(scene_ledger(edited).on_paper > 1000);
        assert_int_equal(scene_hash(edited), scene_hash(left_alone));
        as_sim_destroy(left_alone);
        as_sim_destroy(edited);
    }
}

TEST(cans_are_added_removed_and_reordered_with_their_particles_kept) {
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        const AsSimDef def = small_scene(models[m]);
        const AsCanDef cans[] = {can_at(models[m], 0, 6000), can_at(models[m], 0.1, 12000),
                                 can_at(models[m], 0.2, 18000)};
        AsSim *sim = scene_create(def, cans, 3);
        scene_run(sim, 10);
        const Particles before = scene_particles(sim);
        const uint64_t airborne_of_last = as_sim_can_totals(sim, 2).particles.airborne;

        const AsCanDef edited[] = {cans[2], can_at(models[m], -0.1, 3000), cans[0]};
        AsError error;
        assert_ok(update(sim, def, edited, 3, (int[]){2, -1, 0}, &error), &error);
        const Particles after = scene_particles(sim);
        assert_int_equal(after.count, before.count);
        assert_true(airborne_of_last > 0);
        for (size_t k = 0; k < airborne_of_last; k++) {
            const AsParticle *was = &before.at[before.count - airborne_of_last + k];
            assert_int_equal(after.at[k].can, 0);
            assert_int_equal(after.at[k].id, was->id);
            assert_close(vector_distance(after.at[k].position, was->position), 0, 0);
            assert_close(vector_distance(after.at[k].velocity, was->velocity), 0, 0);
        }
        assert_int_equal(after.at[after.count - 1].can, -1);

        scene_run(sim, 30);
        assert_int_equal(as_sim_can_totals(sim, 0).particles.emitted, 12000);
        assert_int_equal(as_sim_can_totals(sim, 1).particles.emitted, 1500);
        assert_int_equal(as_sim_can_totals(sim, 2).particles.emitted, 4000);
        assert_int_equal(scene_ledger(sim).emitted, 12000 + 1500 + 4000 + 2000);
        assert_int_equal(scene_ledger(sim).refused, 0);
        free(before.at);
        free(after.at);
        as_sim_destroy(sim);
    }
}

TEST(particles_in_the_air_keep_the_paint_that_they_were_born_with) {
    const AsSimDef def = small_scene(AS_MODEL_SPRAY);
    AsCanDef can = can_at(AS_MODEL_SPRAY, 0, 60000);
    can.color = (AsColor){255, 0, 0};
    can.flow_g_s = 8;
    can.speed = 3;
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 2);
    assert_int_equal(scene_ledger(sim).on_paper, 0);

    can.color = (AsColor){0, 0, 255};
    can.rate = 600;
    can.stop_s = 2 * FRAME_S;
    AsError error;
    assert_ok(update(sim, def, &can, 1, same_order, &error), &error);
    scene_finish(sim);
    AsColor *colors = scene_colors(sim);
    int tinted = 0;
    for (size_t i = 0; i < scene_texels(sim); i++) {
        assert_true(colors[i].r >= colors[i].b);
        tinted += colors[i].r > colors[i].b + 10;
    }
    assert_true(tinted > 3);
    assert_relative(as_sim_totals(sim).solids_emitted_mm3, 1e6 * 8 * 0.2 / 1400 / 30, 1e-12);
    assert_relative(scene_film_stats(sim).solids_mm3, as_sim_totals(sim).solids_landed_mm3, 1e-9);
    free(colors);
    as_sim_destroy(sim);
}

TEST(a_lower_rate_refuses_nothing_and_gives_memory_back_once_the_air_has_thinned) {
    AsSimDef def = scene_calm(AS_MODEL_SPRAY);
    def.max_age_s = 0.2;
    AsCanDef can = scene_still_can(AS_MODEL_SPRAY, 120000);
    AsSim *sim = scene_create(def, &can, 1);
    scene_run(sim, 15);
    can.rate = 600;
    AsError error;
    assert_ok(update(sim, def, &can, 1, same_order, &error), &error);
    assert_true(as_sim_info(sim).capacity > 24000);
    scene_run(sim, 20);
    assert_int_equal(scene_ledger(sim).emitted, 30000 + 200);
    assert_int_equal(scene_ledger(sim).refused, 0);
    assert_in_range(as_sim_info(sim).capacity, 120, 140);
    as_sim_destroy(sim);
}

TEST(a_refused_edit_leaves_the_old_scene_running) {
    const AsSimDef def = small_scene(AS_MODEL_SPRAY);
    const AsCanDef can = can_at(AS_MODEL_SPRAY, 0, 6000);
    AsSim *left_alone = scene_create(def, &can, 1);
    AsSim *edited = scene_create(def, &can, 1);
    scene_run(edited, 10);

    AsError error;
    const AsCanDef too_many = can_at(AS_MODEL_SPRAY, 0, 1e12);
    assert_false(update(edited, def, &too_many, 1, same_order, &error));
    assert_int_equal(error.status, AS_BAD_INPUT);
    assert_string_equal(error.key, "rate");
    AsSimDef finer = def;
    finer.paper.resolution++;
    assert_false(update(edited, finer, &can, 1, same_order, &error));
    assert_string_equal(error.key, "resolution");
    assert_false(update(edited, def, (AsCanDef[]){can, can}, 2, (int[]){0, 0}, &error));
    assert_false(update(edited, def, &can, 1, (int[]){1}, &error));

    scene_run(edited, 10);
    scene_run(left_alone, 20);
    assert_int_equal(scene_hash(edited), scene_hash(left_alone));
    assert_int_equal(as_sim_info(edited).bytes, as_sim_info(left_alone).bytes);
    as_sim_destroy(left_alone);
    as_sim_destroy(edited);
}

TEST(a_stencil_masks_what_would_have_landed_there_and_can_be_taken_off) {
    static const uint8_t top_right[] = {0, 255, 0, 0};
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        AsSimDef def = small_scene(models[m]);
        def.gravity = (AsVector){0};
        def.record_hits = true;
        def.air.turbulence = 0; // so that each parcel's paint stays on its own texel
        AsCanDef can = can_at(models[m], 0, 20000);
        can.stop_s = 0.2;
        AsSim *bare = scene_create(def, &can, 1);
        def.paper.stencil = (AsStencil){top_right, 2, 2};
        AsSim *masked = scene_create(def, &can, 1);
        scene_finish(bare);
        const Hits hits = scene_finish_with_hits(masked);

        const AsLedger ledger = scene_ledger(masked);
        assert_true(ledger.masked > 400);
        assert_int_equal(ledger.masked + ledger.on_paper, scene_ledger(bare).on_paper);
        for (size_t k = 0; k < hits.count; k++) {
            const AsVector at = hits.at[k].position;
            const bool blocked = at.x > 0 && at.y > 0 && at.x < 0.5 && at.y < 0.5;
            assert_true((hits.at[k].surface == AS_SURFACE_STENCIL) == blocked);
        }
        AsColor *expected = scene_colors(bare);
        AsColor *colors = scene_colors(masked);
        for (size_t i = 0; i < scene_texels(masked); i++) {
            const bool blocked = i / 64 < 32 && i % 64 >= 32;
            assert_memory_equal(&colors[i], blocked ? &def.paper.color : &expected[i], 3);
        }

        def.paper.stencil = (AsStencil){0};
        can.stop_s = INFINITY;
        AsError error;
        assert_ok(update(masked, def, &can, 1, same_order, &error), &error);
        scene_run(masked, 20);
        assert_int_equal(scene_ledger(masked).masked, ledger.masked);
        assert_true(scene_ledger(masked).on_paper > ledger.on_paper);
        free(expected);
        free(colors);
        free(hits.at);
        as_sim_destroy(bare);
        as_sim_destroy(masked);
    }
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_to_a_larger_and_a_smaller_pool_changes_nothing_else),
        cmocka_unit_test(cans_are_added_removed_and_reordered_with_their_particles_kept),
        cmocka_unit_test(particles_in_the_air_keep_the_paint_that_they_were_born_with),
        cmocka_unit_test(
            a_lower_rate_refuses_nothing_and_gives_memory_back_once_the_air_has_thinned),
        cmocka_unit_test(a_refused_edit_leaves_the_old_scene_running),
        cmocka_unit_test(a_stencil_masks_what_would_have_landed_there_and_can_be_taken_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
