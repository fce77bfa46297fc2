// Triangles that cover a polygon exactly all face its way, and their areas add up to its own.
#include "sim/base/random.h"
#include "sim/base/vector.h"
#include "sim/formats/mesh/polygon.h"
#include "tests/support/check.h"

#define MOST_CORNERS 10000

typedef struct Outline {
    AsVector corners[MOST_CORNERS];
    uint32_t count;
} Outline;

static Outline outline;

static void add(double x, double y) {
    outline.corners[outline.count++] = (AsVector){x, y, 0};
}

static AsVector twice_area(AsVector a, AsVector b, AsVector c) {
    return as_vector_cross(as_vector_sub(b, a), as_vector_sub(c, a));
}

// Returns the triangles' area over the polygon's.
static double covered_share(uint32_t first, bool reversed, AsVector x, AsVector y) {
    static AsVector vertices[MOST_CORNERS];
    static uint32_t triangles[MOST_CORNERS][3];
    const uint32_t count = outline.count;
    for (uint32_t i = 0; i < count; i++) {
        const AsVector flat = outline.corners[(first + (reversed ? count - i : i)) % count];
        vertices[i] = as_vector_mix(x, flat.x + 7, y, flat.y - 3);
    }
    AsVector whole = {0};
    for (uint32_t i = 0; i + 2 < count; i++) {
        memcpy(triangles[i], (uint32_t[]){0, i + 1, i + 2}, sizeof triangles[i]);
        whole =
            as_vector_mix(whole, 1, twice_area(vertices[0], vertices[i + 1], vertices[i + 2]), 1);
    }
    assert_true(polygon_triangulate(vertices, triangles, count));
    double sum = 0;
    for (uint32_t i = 0; i + 2 < count; i++) {
        const uint32_t *at = triangles[i];
        sum += as_vector_length(twice_area(vertices[at[0]], vertices[at[1]], vertices[at[2]]));
    }
    return sum / as_vector_length(whole);
}

static void check_outline(uint32_t starts) {
    const AsVector x = {0.36, 0.48, 0.8}, y = {0.8, -0.6, 0};
    for (uint32_t first = 0; first < starts; first++) {
        for (int reversed = 0; reversed < 2; reversed++) {
            assert_between(covered_share(first, reversed, as_axis(0), as_axis(1)), 1 - 1e-9,
                           1 + 1e-9);
            assert_between(covered_share(first, reversed, x, y), 1 - 1e-9, 1 + 1e-9);
        }
    }
    outline.count = 0;
}

#define CHECK(...)                                                                                 \
    do {                                                                                           \
        static const double points[][2] = {__VA_ARGS__};                                           \
        for (size_t i = 0; i < COUNT_OF(points); i++) {                                            \
            add(points[i][0], points[i][1]);                                                       \
        }                                                                                          \
        check_outline(outline.count);                                                              \
    } while (0)

TEST(corners_in_line_repeats_spikes_and_holes) {
    CHECK({3, 2}, {0, 2}, {0, 1}, {1, 1}, {1, 0}, {2, 0}, {2, 1}, {3, 1});
    CHECK({0, 0}, {2, 1}, {4, 0}, {2, 3});
    CHECK({0, 0}, {0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0});
    CHECK({0, 0}, {4, 0}, {4, 2}, {6, 2}, {4, 2}, {4, 4}, {0, 4});
    CHECK({0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1});
    CHECK({0, 0}, {5, 0}, {5, 3}, {4, 2}, {4, 1}, {3, 1}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2},
          {2, 2}, {3, 2}, {4, 2}, {5, 3}, {0, 3});
}

// On a grid, so that many corners lie in line with others.
TEST(random_skylines_and_stars) {
    for (uint32_t seed = 0; seed < 200; seed++) {
        const uint32_t stream = as_mix(seed), columns = 2 + seed % 9;
        for (uint32_t i = 0; i < 2 * columns; i++) {
            const bool is_top = i >= columns;
            const double height = floor(3.0 * as_random_unit(stream, i)) + is_top;
            const double left = is_top ? 2 * columns - i : i;
            add(left, is_top ? height : -height);
            add(is_top ? left - 1 : left + 1, is_top ? height : -height);
        }
        check_outline(outline.count);
        for (uint32_t i = 0; i < 3 * columns; i++) {
            const double radius = 0.1 + as_random_unit(stream, i),
                         angle = 2 * AS_PI * i / 3 / columns;
            add(radius * cos(angle), radius * sin(angle));
        }
        check_outline(3);
    }
}

TEST(a_spiral_of_the_most_corners) {
    for (int i = 0; i < MOST_CORNERS; i++) {
        const bool returns = i >= MOST_CORNERS / 2;
        const double angle = 0.01 * (returns ? MOST_CORNERS - 1 - i : i);
        const double radius = 5 + angle - 3 * returns;
        add(radius * cos(angle), radius * sin(angle));
    }
    check_outline(1);
}

TEST(a_tangle_still_gives_triangles_of_its_corners) {
    for (uint32_t i = 0; i < 500; i++) {
        add(as_random_unit(1, 2 * i), as_random_unit(1, 2 * i + 1));
    }
    assert_between(covered_share(0, false, as_axis(0), as_axis(1)), 1, 1e9);
    outline.count = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_in_line_repeats_spikes_and_holes),
        cmocka_unit_test(random_skylines_and_stars),
        cmocka_unit_test(a_spiral_of_the_most_corners),
        cmocka_unit_test(a_tangle_still_gives_triangles_of_its_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
