#include "app/window/frame_clock.h"
#include "tests/support/check.h"

static const double boot_s = 1e6;

TEST(any_display_gives_sixty_steps_a_second) {
    const int rates[] = {30, 60, 144};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        FrameClock clock = frame_clock_start(boot_s);
        int steps = 0;
        for (int frame = 0; frame <= 10 * rates[i]; frame++) {
            steps += frame_clock_take_steps(&clock, boot_s + (double)frame / rates[i]);
        }
        assert_close(steps, 600, 1);
        assert_int_equal(clock.dropped, 0);
    }
}

TEST(a_stall_brings_only_the_capped_catch_up) {
    FrameClock clock = frame_clock_start(boot_s);
    assert_int_equal(frame_clock_take_steps(&clock, boot_s), 1);
    assert_int_equal(frame_clock_take_steps(&clock, boot_s + 5.001), FRAME_CLOCK_MAX_STEPS);
    assert_int_equal(clock.dropped, 300 - FRAME_CLOCK_MAX_STEPS);
    assert_int_equal(frame_clock_take_steps(&clock, boot_s + 5.002), 0);
    assert_int_equal(frame_clock_take_steps(&clock, boot_s + 5.02), 1);
}

TEST(slow_steps_are_not_caught_up) {
    FrameClock clock = frame_clock_start(boot_s);
    clock.step_s = 0.012;
    assert_int_equal(frame_clock_take_steps(&clock, boot_s + 0.04), 1);
    assert_int_equal(clock.dropped, 2);
}

TEST(oversleeping_does_not_add_up) {
    double now_s = boot_s;
    FrameClock clock = frame_clock_start(now_s);
    for (int frame = 0; frame <= 600; frame++) {
        now_s += frame_clock_time_to_next(&clock, now_s) + 0.002;
        assert_int_equal(frame_clock_take_steps(&clock, now_s), 1);
    }
    assert_close(now_s - boot_s, 10.002, 1e-6);
    assert_close(frame_clock_time_to_next(&clock, now_s + 1), 0, 0);
}

TEST(a_slow_machine_is_reported) {
    FrameClock clock = frame_clock_start(boot_s);
    FrameRate rate = frame_rate_start(&clock, boot_s);
    for (int frame = 1; frame <= 30; frame++) {
        const double now_s = boot_s + frame / 10.0 + 0.001;
        frame_clock_take_steps(&clock, now_s);
        frame_rate_count(&rate, &clock, now_s);
    }
    assert_close(rate.fps, 10, 0.01);
    assert_close(rate.speed, 10 * FRAME_CLOCK_MAX_STEPS / 60.0, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_display_gives_sixty_steps_a_second),
        cmocka_unit_test(a_stall_brings_only_the_capped_catch_up),
        cmocka_unit_test(slow_steps_are_not_caught_up),
        cmocka_unit_test(oversleeping_does_not_add_up),
        cmocka_unit_test(a_slow_machine_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
