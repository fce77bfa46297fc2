// Changes to a running scene, which allocate, copy and free between frames.
#include "tests/stand_in/runtime/stand_in.h"
#include "tests/stand_in/tour.h"
#include "tests/support/check.h"

#define HAND TOUR_CANS

typedef struct Session {
    Studio studio;
    Outcome outcome;
    AsError error;
} Session;

// Stops at the first error.
typedef bool Script(Session *session);

static bool run(Session *session, int frames) {
    bool done = true;
    for (int frame = 0; done && frame < frames; frame++) {
        done = studio_record_frame(&session->studio, &session->outcome, &session->error);
    }
    return done && studio_record_state(&session->studio, &session->outcome, &session->error);
}

static bool play(Script *script, AsSimDef def, Session *session) {
    *session = (Session){0};
    const bool done = studio_open(&session->studio, def, &session->error) && script(session);
    studio_close(&session->studio);
    return done;
}

static Outcome outcome_of(Script *script, AsSimDef def) {
    Session session;
    assert_ok(play(script, def, &session), &session.error);
    return session.outcome;
}

static bool update_keeping_the_air(Session *session) {
    Studio *studio = &session->studio;
    Outcome before = {0};
    Outcome after = {0};
    if (!studio_record_state(studio, &before, &session->error) ||
        !studio_update(studio, &session->error) ||
        !as_renderer_refresh(studio->renderer, &session->error) ||
        !studio_record_state(studio, &after, &session->error)) {
        return false;
    }
    assert_true(before.ledger.airborne > 0);
    assert_int_equal(after.particles, before.particles);
    assert_memory_equal(&after.ledger, &before.ledger, sizeof after.ledger);
    return true;
}

static void set_pools(Studio *studio, uint64_t max_particles) {
    for (int i = 0; i < TOUR_CANS; i++) {
        studio->cans[i].max_particles = max_particles;
    }
}

static void add_stencil_and_hand(Studio *studio) {
    static const uint8_t blocked[] = {1, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0, 1, 1, 0, 1};
    studio->def.paper.stencil = (AsStencil){blocked, 5, 3};
    studio->def.can_count = HAND + 1;
    studio->cans[HAND] = studio->cans[0];
    studio->cans[HAND].color = (AsColor){10, 160, 40};
    studio->cans[HAND].steered = true;
}

static bool grow_and_shrink(Session *session) {
    const Outcome *now = &session->outcome;
    if (!run(session, 4)) {
        return false;
    }
    const Outcome small = *now;
    set_pools(&session->studio, 20000);
    if (!update_keeping_the_air(session) || !run(session, 4)) {
        return false;
    }
    const Outcome large = *now;
    assert_true(large.info.bytes > small.info.bytes);
    assert_true(large.ledger.airborne > small.info.capacity);
    assert_int_equal(large.ledger.refused, small.ledger.refused);

    set_pools(&session->studio, 100); // fewer than are in the air
    if (!update_keeping_the_air(session) || !run(session, 20)) {
        return false;
    }
    assert_true(now->info.bytes < large.info.bytes);
    assert_true(now->ledger.airborne <= 100ULL * TOUR_CANS);
    return true;
}

static bool stroke(Session *session, double y) {
    AsSim *sim = session->studio.sim;
    const double now_s = (double)as_sim_info(sim).frame / AS_FRAMES_PER_SECOND;
    const AsPathRow rows[] = {{now_s, {-0.1, y, 0.1}, {0, 0, -1}, true},
                              {now_s + 0.04, {0.1, y, 0.1}, {0, 0, -1}, false}};
    return as_sim_begin_stroke(sim, HAND, &session->error) &&
           as_sim_steer(sim, HAND, rows, COUNT_OF(rows), &session->error) && run(session, 3);
}

static bool paint_by_hand_through_a_stencil(Session *session) {
    AsSim *sim = session->studio.sim;
    add_stencil_and_hand(&session->studio);
    if (!run(session, 1) || !update_keeping_the_air(session) || !stroke(session, 0.05)) {
        return false;
    }
    const AsLedger first = as_sim_can_totals(sim, HAND).particles;
    if (!stroke(session, -0.05)) {
        return false;
    }
    const AsLedger both = as_sim_can_totals(sim, HAND).particles;
    assert_true(first.on_paper > 0 && both.on_paper > first.on_paper);
    assert_true(both.masked > 0 || session->studio.def.model == AS_MODEL_CLASSIC);
    if (!as_sim_undo_stroke(sim, &session->error)) {
        return false;
    }
    assert_int_equal(as_sim_can_totals(sim, HAND).particles.emitted, first.emitted);
    return run(session, 2);
}

static void assert_same_as_on_the_cpu(Script *script) {
    for (AsModel model = AS_MODEL_SPRAY; model <= AS_MODEL_CLASSIC; model++) {
        const Outcome on_cpu =
            outcome_of(script, tour_def(model, AS_BACKEND_CPU, AS_MEMORY_DEVICE));
        for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
            stand_in_start((StandInSetup){0});
            assert_same_outcome(outcome_of(script, tour_def(model, AS_BACKEND_CUDA, memory)),
                                on_cpu);
        }
    }
}

TEST(pools_grow_and_shrink_with_their_particles_kept) {
    assert_same_as_on_the_cpu(grow_and_shrink);
}

TEST(steering_undo_and_a_stencil_give_the_cpus_results) {
    assert_same_as_on_the_cpu(paint_by_hand_through_a_stencil);
}

static bool never_update(Session *session) {
    return run(session, 3) && run(session, 4);
}

static bool try_to_update(Session *session, uint64_t failing) {
    assert_ok(run(session, 3), &session->error);
    set_pools(&session->studio, 20000);
    add_stencil_and_hand(&session->studio);
    stand_in_fail_allocation(failing);
    const bool updated = studio_update(&session->studio, &session->error);
    stand_in_fail_allocation(0);
    return updated;
}

static void fail_each_allocation_of_an_update(AsSimDef def) {
    stand_in_start((StandInSetup){0});
    const Outcome unchanged = outcome_of(never_update, def);
    bool updated = false;
    uint64_t failing = 0;
    while (!updated) {
        Session session = {0};
        stand_in_start((StandInSetup){0});
        assert_ok(studio_open(&session.studio, def, &session.error), &session.error);
        updated = try_to_update(&session, ++failing);
        if (!updated) {
            assert_int_equal(session.error.status, AS_BAD_INPUT);
            assert_says(&session.error, "out of memory on Stand-in GPU");
            assert_ok(run(&session, 4), &session.error);
            assert_same_outcome(session.outcome, unchanged);
            assert_int_equal(session.outcome.info.bytes, unchanged.info.bytes);
        }
        studio_close(&session.studio);
    }
    assert_true(failing > 3);
}

TEST(the_old_scene_runs_on_whichever_allocation_of_an_update_fails) {
    for (AsModel model = AS_MODEL_SPRAY; model <= AS_MODEL_CLASSIC; model++) {
        for (AsMemory memory = AS_MEMORY_MANAGED; memory <= AS_MEMORY_DEVICE; memory++) {
            fail_each_allocation_of_an_update(tour_def(model, AS_BACKEND_CUDA, memory));
        }
    }
}

static bool shrink(Session *session) {
    set_pools(&session->studio, 100);
    return update_keeping_the_air(session);
}

static bool shrink_and_run_on(Session *session) {
    return run(session, 4) && shrink(session) && run(session, 20);
}

// The pool moves once more, in the course of a step, when the particles of the old scene are gone.
static bool shrink_with_no_room_to_move(Session *session) {
    const bool done = run(session, 4) && shrink(session);
    stand_in_fail_allocation(2);
    return done && run(session, 20);
}

TEST(a_pool_that_cannot_move_to_a_smaller_one_still_serves) {
    const AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
    stand_in_start((StandInSetup){0});
    const Outcome moved = outcome_of(shrink_and_run_on, def);
    const Outcome stayed = outcome_of(shrink_with_no_room_to_move, def);
    assert_same_outcome(stayed, moved);
    assert_true(stayed.info.bytes > moved.info.bytes);
}

static bool begin_strokes_without_room(Session *session) {
    AsSim *sim = session->studio.sim;
    add_stencil_and_hand(&session->studio);
    assert_ok(studio_update(&session->studio, &session->error), &session->error);
    const uint64_t bytes = as_sim_info(sim).bytes;
    stand_in_fail_allocation(1);
    assert_false(as_sim_begin_stroke(sim, HAND, &session->error));
    assert_int_equal(session->error.status, AS_BAD_INPUT);
    assert_int_equal(as_sim_info(sim).bytes, bytes);
    assert_int_equal(as_sim_undoable_strokes(sim), 0);
    return stroke(session, 0) && as_sim_undo_stroke(sim, &session->error);
}

TEST(a_stroke_with_no_room_for_undo_can_be_begun_again) {
    stand_in_start((StandInSetup){0});
    outcome_of(begin_strokes_without_room,
               tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED));
}

static bool make_each_change_once(Session *session) {
    set_pools(&session->studio, 600);
    add_stencil_and_hand(&session->studio);
    return run(session, 1) && studio_update(&session->studio, &session->error) &&
           stroke(session, 0) && as_sim_undo_stroke(session->studio.sim, &session->error);
}

TEST(a_fault_may_come_at_any_call_of_a_session) {
    const AsSimDef def = tour_def(AS_MODEL_SPRAY, AS_BACKEND_CUDA, AS_MEMORY_MANAGED);
    stand_in_start((StandInSetup){0});
    outcome_of(make_each_change_once, def);
    const uint64_t calls = stand_in_counts().of[STAND_IN_BUSY_CALL];
    assert_true(calls > 100);
    for (uint64_t call = 1; call <= calls; call++) {
        stand_in_start((StandInSetup){.faulting_call = call});
        Session session;
        assert_false(play(make_each_change_once, def, &session));
        assert_int_equal(session.error.status, AS_FAILED);
        assert_says(&session.error, "CUDA error 700");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pools_grow_and_shrink_with_their_particles_kept),
        cmocka_unit_test(steering_undo_and_a_stencil_give_the_cpus_results),
        cmocka_unit_test(the_old_scene_runs_on_whichever_allocation_of_an_update_fails),
        cmocka_unit_test(a_pool_that_cannot_move_to_a_smaller_one_still_serves),
        cmocka_unit_test(a_stroke_with_no_room_for_undo_can_be_begun_again),
        cmocka_unit_test(a_fault_may_come_at_any_call_of_a_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
