#include "render/annotate/text.h"
#include "tests/support/check.h"

enum {
    SIDE = 40,
    AREA = SIDE * SIDE
};

static int count_lit(const uint32_t *pixels) {
    int lit = 0;
    for (int i = 0; i < AREA; i++) {
        lit += (pixels[i] & 0xffffffU) != 0;
    }
    return lit;
}

static int ink_of(const char *text, int left, int top) {
    AsError error;
    AsFont font;
    assert_ok(as_font_create(&font, 16, &error), &error);
    uint32_t pixels[3][AREA] = {0};
    as_draw_text((AsPicture){pixels[1], SIDE, SIDE}, &font, left, top, (AsColor){255, 255, 255},
                 text);
    as_font_destroy(&font);
    assert_int_equal(count_lit(pixels[0]) + count_lit(pixels[2]), 0);
    return count_lit(pixels[1]);
}

TEST(glyphs_have_their_own_shapes) {
    assert_int_equal(ink_of(" ", 5, 5), 0);
    assert_between(ink_of(".", 5, 5), 1, ink_of("M", 5, 5) / 4.0);
    assert_int_equal(ink_of("MM", 5, 5), 2 * ink_of("M", 5, 5));
    assert_int_equal(ink_of("\xff", 5, 5), ink_of("?", 5, 5));
    assert_int_equal(ink_of("€", 5, 5), ink_of("?", 5, 5));
    assert_int_not_equal(ink_of("µ", 5, 5), ink_of("?", 5, 5));
    assert_int_equal(ink_of("µM", 5, 5), ink_of("µ", 5, 5) + ink_of("M", 5, 5));
}

TEST(text_is_cut_at_every_edge) {
    const int whole = ink_of("M", 5, 5);
    assert_int_equal(ink_of("M", -4, 5) + ink_of("M", SIDE - 4, 5), whole);
    assert_int_equal(ink_of("M", 5, -9) + ink_of("M", 5, SIDE - 9), whole);
    assert_int_equal(ink_of("M", 500, -500), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(glyphs_have_their_own_shapes),
        cmocka_unit_test(text_is_cut_at_every_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
