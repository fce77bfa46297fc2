// The launchers of the .cu files, with the CPU passes for kernels.
#include "render/compose.h"
#include "render/parts/probe.h"
#include "tests/stand_in/runtime/internal.h"
#include "tests/stand_in/runtime/views.h"

#define MOST_GRID_COLUMNS INT32_MAX
#define MOST_GRID_ROWS 65535

static const AsDevice processor = {.simd = AS_SIMD_PORTABLE, .threads = 1};

// As on a card, only cudaGetLastError tells of a launch that failed.
static bool may_launch(int64_t columns, int64_t rows) {
    if (begin_call_on_gpu() != cudaSuccess) {
        return false;
    }
    if (count_event(STAND_IN_LAUNCH, NULL) == machine.setup.failing_launch || columns < 1 ||
        columns > MOST_GRID_COLUMNS || rows < 1 || rows > MOST_GRID_ROWS) {
        raise_error(cudaErrorInvalidConfiguration);
        return false;
    }
    return true;
}

typedef struct ParticleJob {
    AsParticlePass pass;
    AsFlight flight;
} ParticleJob;

static void run_on_particles(const void *arguments) {
    const ParticleJob *job = arguments;
    if (job->flight.tile_size > AS_CPU_TILE_SIZE) {
        breach("the scene is too large for the stand-in: its tiles do not fit the CPU passes");
    }
    check_flight(job->pass, &job->flight);
    as_cpu_particles(&processor, job->pass, &job->flight);
}

void as_cuda_particles(void *stream, AsParticlePass pass, AsFlight flight) {
    const ParticleJob job = {pass, flight};
    if (may_launch(flight.tiles, 1)) {
        queue_work(stream, OWNER_KERNEL, run_on_particles, &job, sizeof job);
    }
}

static void run_on_air(const void *arguments) {
    check_air_solve(arguments);
    as_cpu_air(&processor, arguments);
}

void as_cuda_air(void *stream, AsAirSolve solve) {
    if (may_launch(AS_BOX_SIDE, solve.count)) {
        queue_work(stream, OWNER_KERNEL, run_on_air, &solve, sizeof solve);
    }
}

typedef struct PaperJob {
    AsPaperPass pass;
    AsCoating coating;
} PaperJob;

static void run_on_paper(const void *arguments) {
    const PaperJob *job = arguments;
    check_coating(job->pass, &job->coating);
    as_cpu_paper(&processor, job->pass, &job->coating);
}

void as_cuda_paper(void *stream, AsPaperPass pass, AsCoating coating) {
    const PaperJob job = {pass, coating};
    if (may_launch(coating.span_count, 1)) {
        queue_work(stream, OWNER_KERNEL, run_on_paper, &job, sizeof job);
    }
}

typedef struct FlowJob {
    AsFlowPass pass;
    AsFlowing flow;
} FlowJob;

static void run_on_flow(const void *arguments) {
    const FlowJob *job = arguments;
    check_flowing(&job->flow);
    as_cpu_flow(&processor, job->pass, &job->flow);
}

void as_cuda_flow(void *stream, AsFlowPass pass, AsFlowing flow) {
    const FlowJob job = {pass, flow};
    if (may_launch(flow.tile_count, 1)) {
        queue_work(stream, OWNER_KERNEL, run_on_flow, &job, sizeof job);
    }
}

static void run_compose(const void *arguments) {
    check_frame_view(arguments);
    as_compose_portable(arguments, processor.threads);
}

void as_launch_compose(AsFrameView view, void *stream) {
    if (may_launch(view.mist.columns, view.mist.rows)) {
        queue_work(stream, OWNER_KERNEL, run_compose, &view, sizeof view);
    }
}

// A pixel at a time, as the kernel does and the CPU's scan does not.
static void run_scan(const void *arguments) {
    const AsScanView *view = arguments;
    check_scan_view(view);
    for (int row = view->rect.top; row < view->rect.bottom; row++) {
        for (int column = view->rect.left; column < view->rect.right; column++) {
            as_scan_pixel(view, column, row, as_has_motion(&view->parts));
        }
    }
}

void as_launch_scan_parts(AsScanView view, void *stream) {
    if (may_launch(view.rect.right - view.rect.left, view.rect.bottom - view.rect.top)) {
        queue_work(stream, OWNER_KERNEL, run_scan, &view, sizeof view);
    }
}

static void run_probe(const void *arguments) {
    const AsProbeView *view = arguments;
    check_probe_view(view);
    for (int i = 0; i < view->count; i++) {
        as_probe_place(view, i);
    }
}

void as_launch_probe_parts(AsProbeView view, void *stream) {
    if (may_launch(view.count, 1)) {
        queue_work(stream, OWNER_KERNEL, run_probe, &view, sizeof view);
    }
}

static void run_survey(const void *arguments) {
    const AsSurveyView *view = arguments;
    check_survey_view(view);
    for (int i = 0; i < view->part_count * view->per_part; i++) {
        as_survey_cell(view, i);
    }
}

void as_launch_survey_parts(AsSurveyView view, void *stream) {
    if (may_launch((int64_t)view.part_count * view.per_part, 1)) {
        queue_work(stream, OWNER_KERNEL, run_survey, &view, sizeof view);
    }
}
