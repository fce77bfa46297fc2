// The CPU's own elementary functions against the C library's, in float64.
#include "sim/base/maths.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/numbers.h"

#include <math.h>

#define SAMPLES 200001

static float sample(int i, double low, double high) {
    return (float)(low + (high - low) * i / (SAMPLES - 1));
}

static void assert_worst(const char *what, double worst, double allowed) {
    print_message("%s: largest error %.2g\n", what, worst);
    assert_between(worst, 0, allowed);
}

TEST(exp2_is_right_to_a_few_last_places) {
    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const float x = sample(i, -60, 127);
        worst = worst_of(worst, fabs(as_exp2(x) / exp2((double)x) - 1));
    }
    assert_worst("as_exp2, relative", worst, 3e-7);
    assert_close(as_exp2(0), 1, 0);
    assert_between(as_exp2(-1e30f), 0, 1e-18);
    assert_between(as_exp2(-INFINITY), 0, 1e-18);
}

TEST(log2_is_right_to_a_few_last_places) {
    double worst = 0;
    for (int i = 0; i < 2 * SAMPLES; i++) {
        const float x = exp2f(i % 2 == 0 ? sample(i / 2, -120, 120) : sample(i / 2, -1, 1));
        const double exact = log2((double)x);
        worst = worst_of(worst, fabs(as_log2(x) - exact) / fmax(fabs(exact), 1e-7));
    }
    assert_worst("as_log2, relative", worst, 1e-6);
    assert_close(as_log2(1), 0, 0);
    assert_close(as_log2(0), -127, 0);
}

TEST(sine_and_cosine_are_right_over_several_turns) {
    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const float turns = sample(i, -1.5, 1.5);
        worst = worst_of(worst, fabs(as_sin_turns(turns) - sin(2 * M_PI * turns)));
        worst = worst_of(worst, fabs(as_cos_turns(turns) - cos(2 * M_PI * turns)));
    }
    assert_worst("as_sin_turns and as_cos_turns", worst, 1e-6);
}

TEST(one_minus_exp_keeps_its_digits_near_zero) {
    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const float x = exp2f(sample(i, -40, 10));
        worst = worst_of(worst, fabs(as_one_minus_exp(x) / -expm1(-(double)x) - 1));
    }
    assert_worst("as_one_minus_exp, relative", worst, 5e-6);
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exp2_is_right_to_a_few_last_places),
        cmocka_unit_test(log2_is_right_to_a_few_last_places),
        cmocka_unit_test(sine_and_cosine_are_right_over_several_turns),
        cmocka_unit_test(one_minus_exp_keeps_its_digits_near_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
