#include "app/window/stroke_queue.h"
#include "tests/support/check.h"

static const Tool red = {.color = {255, 0, 0}};
static const Tool blue = {.color = {0, 0, 255}};

static StrokeQueue queue;
static StrokeRows taken;

static void spray_at(double x, Tool tool) {
    stroke_queue_spray(&queue, (StrokeSample){.position = {x, 0, 0.2},
                                              .direction = {0, 0, -1},
                                              .spot = {x, 0, 0},
                                              .tool = tool});
}

static AsPathRow last_row(void) {
    return taken.rows[taken.count - 1];
}

TEST(rows_fill_the_frame_at_an_even_pace) {
    stroke_queue_forget(&queue);
    const double places[] = {0, 0.1, 0.1, 0.15, 1};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        spray_at(places[i], red);
    }
    assert_true(stroke_queue_take(&queue, 7, 1, &taken) && taken.begins);
    assert_int_equal(taken.count, 4);
    for (size_t i = 0; i < taken.count; i++) {
        assert_true(taken.rows[i].trigger);
        assert_close(taken.rows[i].time_s, (7 + taken.rows[i].position.x) / 60, 1e-15);
    }
    assert_close(last_row().time_s, 8 / 60.0, 0);

    assert_true(stroke_queue_take(&queue, 8, 1, &taken) && !taken.begins); // held still
    assert_close(last_row().time_s, 9 / 60.0, 0);
    assert_close(last_row().position.x, 1, 0);
}

TEST(a_jump_takes_no_time_wherever_it_comes_in_a_frame) {
    stroke_queue_forget(&queue);
    spray_at(0, red);
    spray_at(1, red);
    StrokeSample far = {.position = {5, 0, 1}, .spot = {5, 0, 0}, .tool = red, .jumps = true};
    stroke_queue_spray(&queue, far);
    assert_true(stroke_queue_take(&queue, 0, 1, &taken));
    assert_close(taken.rows[1].position.x, 1, 0);
    assert_close(taken.rows[1].time_s, 1 / 60.0, 0);
    assert_close(last_row().position.x, 5, 0);

    far.position.x = far.spot.x = 9;
    stroke_queue_spray(&queue, far);
    assert_true(stroke_queue_take(&queue, 1, 1, &taken));
    assert_close(taken.rows[0].position.x, 9, 0);
    assert_close(taken.rows[0].time_s, 1 / 60.0, 0);
    assert_close(last_row().time_s, 2 / 60.0, 0);
}

TEST(each_quick_stroke_gets_a_frame) {
    stroke_queue_forget(&queue);
    spray_at(0, red);
    stroke_queue_release(&queue);
    spray_at(1, red);
    spray_at(1, blue);
    stroke_queue_release(&queue);
    for (uint64_t frame = 0; frame < 3; frame++) {
        assert_true(stroke_queue_take(&queue, frame, 1, &taken) && taken.begins);
        assert_true(same_tool(taken.tool, frame < 2 ? red : blue));
        assert_true(taken.rows[0].trigger && !last_row().trigger);
    }
    assert_false(stroke_queue_take(&queue, 3, 1, &taken));
}

TEST(only_a_stroke_that_has_not_begun_is_taken_back) {
    stroke_queue_forget(&queue);
    spray_at(0, red);
    assert_true(stroke_queue_take(&queue, 0, 1, &taken));
    spray_at(1, red);
    spray_at(2, blue);
    spray_at(3, blue);
    assert_true(stroke_queue_take_back(&queue));
    assert_false(stroke_queue_take_back(&queue));
    assert_true(stroke_queue_take(&queue, 1, 1, &taken) && !last_row().trigger);
    assert_close(last_row().position.x, 1, 0);
    assert_false(stroke_queue_take(&queue, 2, 1, &taken));
}

TEST(a_flood_of_samples_still_ends_its_stroke) {
    stroke_queue_forget(&queue);
    for (int i = 0; i < 2 * STROKE_QUEUE_SIZE; i++) {
        spray_at(i, red);
    }
    stroke_queue_release(&queue);
    uint64_t frame = 0;
    bool trigger = true;
    for (; stroke_queue_take(&queue, frame, 1, &taken); frame++) {
        assert_true(trigger && taken.count <= MAX_FRAME_ROWS);
        trigger = last_row().trigger;
    }
    assert_false(trigger);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_fill_the_frame_at_an_even_pace),
        cmocka_unit_test(a_jump_takes_no_time_wherever_it_comes_in_a_frame),
        cmocka_unit_test(each_quick_stroke_gets_a_frame),
        cmocka_unit_test(only_a_stroke_that_has_not_begun_is_taken_back),
        cmocka_unit_test(a_flood_of_samples_still_ends_its_stroke),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
