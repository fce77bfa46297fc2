// Each pointer in a kernel's view must lie, with all that the kernel may reach from it, in one live
// device or managed allocation. Call these when the kernel is about to run: they read its tables.
#pragma once

#include "render/parts/views.h"
#include "sim/air/passes.h"
#include "sim/film/flow/views.h"
#include "sim/flight/launch.h"

void check_flight(AsParticlePass pass, const AsFlight *flight);
void check_air_solve(const AsAirSolve *solve);
void check_coating(AsPaperPass pass, const AsCoating *coating);
void check_flowing(const AsFlowing *flow);
void check_frame_view(const AsFrameView *view);
void check_scan_view(const AsScanView *view);
void check_probe_view(const AsProbeView *view);
void check_survey_view(const AsSurveyView *view);
