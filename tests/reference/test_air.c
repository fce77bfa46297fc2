// The air field and the drag step against theory: the reference's and the product's alike.
#include "sim/flight/spray.h"
#include "tests/reference/model.h"
#include "tests/support/backend.h"
#include "tests/support/check.h"
#include "tests/support/numbers.h"
#include "tests/support/scene.h"

#include <math.h>
#include <stdlib.h>

typedef struct Subject {
    const char *name;
    Vec (*air)(const RefScene *scene, Vec position);
    void (*relax)(const RefScene *scene, RefParcel *parcel, Vec air, double step);
} Subject;

static AsVec3 narrowed(Vec v) {
    return as_vec3((float)v.x, (float)v.y, (float)v.z);
}

static Vec widened(AsVec3 v) {
    return (Vec){v.x, v.y, v.z};
}

static Vec reference_air(const RefScene *scene, Vec position) {
    return ref_air(scene, position, 0).velocity;
}

// test_flight.c checks the strength that the product works out for itself.
static Vec product_air(const RefScene *scene, Vec position) {
    const Vec origin = ref_jet_origin(scene);
    const AsJet jet = {.strength = (float)(vec_distance(origin, scene->nozzle) * scene->speed)};
    const AsVec3 from_origin = narrowed(vec_along(position, -1, origin));
    return widened(as_turned_jet(as_place_in_jet(jet, narrowed(scene->axis), from_origin),
                                 (float)position.z, from_origin.z, (float)scene->axis.z)
                       .velocity);
}

// For a parcel of one density that neither falls nor dries.
static void product_relax(const RefScene *scene, RefParcel *parcel, Vec air, double step) {
    const AsAtmosphere atmosphere = {.stokes_time = (float)(1e-12 / (18 * scene->viscosity)),
                                     .reynolds =
                                         (float)(1e-6 * scene->air_density / scene->viscosity)};
    const AsNozzle nozzle = {.solvent_density = (float)scene->solvent_density};
    AsParcel own = {.position = narrowed(parcel->position),
                    .velocity = narrowed(parcel->velocity),
                    .diameter2 = (float)pow(1e6 * parcel->diameter, 2),
                    .time_left = 1};
    const AsDrag drag = as_drag_ahead(&atmosphere, &nozzle, &own, narrowed(air), (float)step);
    as_advance(&atmosphere, &nozzle, &own, narrowed(air), drag, (float)step, own.position.z);
    parcel->position = widened(own.position);
    parcel->velocity = widened(own.velocity);
}

static const Subject subjects[] = {{"reference", reference_air, ref_relax},
                                   {"product", product_air, product_relax}};

// Half of the points lie close to the wall, where the field changes fastest.
static Vec random_point(RefRandom *random, int i) {
    const double x = erand48(random->state) - 0.5, y = erand48(random->state) - 0.5;
    return (Vec){0.2 * x, 0.2 * y, 0.003 + erand48(random->state) * (i % 2 == 0 ? 0.02 : 0.1)};
}

static RefScene scene_number(int i) {
    return ref_scene(0.25, 15 * (i % 5));
}

// The net flow out of a 4 mm cube, as a share of all that crosses its faces.
static double leak_from_cube(const Subject *subject, const RefScene *scene, Vec center) {
    const Vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double half = 0.002;
    const int cells = 12;
    double net = 0, gross = 0;
    for (int face = 0; face < 6; face++) {
        const Vec outward = vec_scale(face < 3 ? 1 : -1, axes[face % 3]);
        for (int i = 0; i < cells; i++) {
            for (int j = 0; j < cells; j++) {
                Vec point = vec_along(center, half, outward);
                point = vec_along(point, half * ((2.0 * i + 1) / cells - 1), axes[(face + 1) % 3]);
                point = vec_along(point, half * ((2.0 * j + 1) / cells - 1), axes[(face + 2) % 3]);
                const double flow = vec_dot(subject->air(scene, point), outward);
                net += flow;
                gross += fabs(flow);
            }
        }
    }
    return fabs(net) / gross;
}

TEST(the_air_has_no_divergence) {
    for (const Subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        RefRandom random = {{1, 2, 3}};
        double worst = 0;
        for (int i = 0; i < 200; i++) {
            const RefScene scene = scene_number(i);
            worst = worst_of(worst, leak_from_cube(subject, &scene, random_point(&random, i)));
        }
        print_message("%s: a cube leaks at most %.1e of its flow\n", subject->name, worst);
        assert_between(worst, 0, 1e-4);
    }
}

TEST(no_air_crosses_the_wall) {
    for (const Subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        RefRandom random = {{1, 2, 3}};
        double across = 0, along = 0;
        for (int i = 0; i < 2000; i++) {
            const RefScene scene = scene_number(i);
            Vec point = random_point(&random, i);
            point.z = 0;
            const Vec air = subject->air(&scene, point);
            across = worst_of(across, fabs(air.z));
            along = worst_of(along, hypot(air.x, air.y));
        }
        print_message("%s: at most %.1e m/s across the wall, %.1f m/s along it\n", subject->name,
                      across, along);
        assert_between(across, 0, 1e-5);
        assert_between(along, 1, 30);
    }
}

TEST(the_free_jet_carries_the_thrust_of_the_can) {
    const RefScene scene = ref_scene(50, 0);
    const double downstream[] = {0.05, 0.25, 1};
    for (const Subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        for (size_t i = 0; i < COUNT_OF(downstream); i++) {
            const double ring = downstream[i] / 1000;
            double momentum = 0;
            for (int k = 0; k < 5000; k++) {
                const Vec point = {(k + 0.5) * ring, 0, 50 - downstream[i]};
                const double speed = subject->air(&scene, point).z;
                momentum += scene.air_density * speed * speed * 2 * M_PI * point.x * ring;
            }
            const double ratio = momentum / (scene.discharge * scene.speed);
            print_message("%s: momentum over thrust at %.2f m is %.4f\n", subject->name,
                          downstream[i], ratio);
            assert_close(ratio, 1, 0.03);
        }
    }
}

TEST(the_two_fields_are_one) {
    RefRandom random = {{1, 2, 3}};
    double worst = 0;
    for (int i = 0; i < 2000; i++) {
        const RefScene scene = scene_number(i);
        const Vec point = random_point(&random, i), expected = reference_air(&scene, point);
        worst = worst_of(worst,
                         vec_distance(product_air(&scene, point), expected) / vec_length(expected));
    }
    print_message("the fields differ by at most %.1e\n", worst);
    assert_between(worst, 0, 1e-3);
}

// In the stagnation flow u = -k x, with a Stokes number of k times the relaxation time.
static bool reaches_stagnation_plane(const Subject *subject, double stokes_number) {
    RefScene scene = ref_scene(1, 0);
    scene.gravity.y = scene.evaporation = 0;
    scene.solids_density = scene.solvent_density;
    RefParcel parcel = ref_parcel(&scene, 30e-6, scene.axis);
    const double tau = ref_stokes_time(&scene, &parcel), k = stokes_number / tau, step = tau / 20;
    parcel.position.x = 1e-6;
    parcel.velocity = (Vec){-k * parcel.position.x, 0, 0};
    for (int i = 0; i < 100000 && parcel.position.x > 1e-30; i++) {
        const double middle = parcel.position.x + parcel.velocity.x * step / 2;
        subject->relax(&scene, &parcel, (Vec){-k * middle, 0, 0}, step);
    }
    return parcel.position.x < 0;
}

TEST(the_critical_stokes_number_is_a_quarter) {
    for (const Subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
        double misses = 0.1, hits = 1;
        for (int i = 0; i < 16; i++) {
            const double between = (misses + hits) / 2;
            *(reaches_stagnation_plane(subject, between) ? &hits : &misses) = between;
        }
        print_message("%s: droplets land above a Stokes number of %.4f\n", subject->name, hits);
        assert_relative(hits, 0.25, 0.01);
    }
}

int main(int argc, char **argv) {
    test_choose_backend(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_air_has_no_divergence),
        cmocka_unit_test(no_air_crosses_the_wall),
        cmocka_unit_test(the_free_jet_carries_the_thrust_of_the_can),
        cmocka_unit_test(the_two_fields_are_one),
        cmocka_unit_test(the_critical_stokes_number_is_a_quarter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
