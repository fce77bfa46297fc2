// --plan from start to end, on each of the shapes in assets/plan.
#include "app/run/run.h"
#include "sim/io/text.h"
#include "sim/studies.h"
#include "tests/bench/workload.h"

typedef struct Shape {
    const char *name, *mesh, *facing;
    double least_percent;
} Shape;

static const Shape shapes[] = {
    {"bonnet", "assets/plan/bonnet.obj", "0 1 0", 95},
    {"cylinder", "assets/plan/cylinder.obj", "any", 95},
    {"vase", "assets/vase.stl", "any", 95},
    {"L bracket", "assets/plan/bracket.obj", "any", 95},
    {"box with a recess", "assets/plan/recess.obj", "any", 88},
};

static AsPlanning *plan_for(const Machine *machine, const Shape *shape) {
    char mesh[128] = "", facing[128] = "", backend[128] = "";
    text_append(mesh, sizeof mesh, "part.work.mesh=%s", shape->mesh);
    text_append(facing, sizeof facing, "part.work.film_facing=%s", shape->facing);
    text_append(backend, sizeof backend, "simulation.backend=%s", backend_names[machine->backend]);
    const char *overrides[] = {mesh, facing, backend, "simulation.memory=device"};
    AsError error;
    const AsSceneSource source = {.file = "assets/plan/part.ini",
                                  .overrides = overrides,
                                  .override_count = COUNT_OF(overrides)};
    AsPlanning *plan = as_planning_create(&source, NULL, NULL, &error);
    require(plan != NULL, error.message);
    return plan;
}

static void report_plan(Report *report, const Machine *machine, const Shape *shape, AsRun *run,
                        double start_s) {
    const bool on_gpu = machine->backend == AS_BACKEND_CUDA;
    const struct {
        const char *key, *name, *unit;
        double times;
        Target target;
    } rows[] = {
        {"plan.within",
         "of what is reachable, in specification",
         "%",
         100,
         {AT_LEAST, shape->least_percent}},
        {"plan.reachable", "reachable", "%", 100, UNTARGETED},
        {"job.cycle_s", "cycle", "s", 1, UNTARGETED},
        {NULL, "planned and checked in", "s", 1, {AT_MOST, on_gpu ? 20 : 300}},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        AsError error;
        double value = now_s() - start_s;
        require(!rows[i].key || as_run_figure(run, rows[i].key, &value, &error), error.message);
        char name[160] = "";
        text_append(name, sizeof name, "%s plan, %s: %s", on_gpu ? "GPU" : "CPU", shape->name,
                    rows[i].name);
        report_figure(report, name, rows[i].times * value, rows[i].unit, rows[i].target);
    }
}

void bench_plans(const Machine *machine, Report *report) {
    for (const Shape *shape = shapes; shape < shapes + COUNT_OF(shapes); shape++) {
        const double start_s = now_s();
        AsPlanning *plan = plan_for(machine, shape);
        AsError error;
        AsRun *run = as_planning_check(plan, NULL, &error);
        require(run && as_run_to_end(run, NULL, NULL, &error), error.message);
        report_plan(report, machine, shape, run, start_s);
        as_run_destroy(run);
        as_planning_destroy(plan);
    }
}
