// A run's outputs: checked before it starts, and written when it ends.
#pragma once

#include "app/run/output_kinds.h"
#include "sim/figures.h"

bool outputs_add(Outputs *outputs, AsOutput output, AsError *error);

// Each can be written, and none would overwrite another or an input.
bool outputs_check(const Outputs *outputs, const AsScene *scene, AsError *error);

bool output_check_need(int kind, const AsScene *scene, AsError *error); // the scene can give it

bool outputs_include(const Outputs *outputs, const char *file); // under any spelling
bool outputs_use_stdout(const Outputs *outputs);
bool outputs_need_view(const Outputs *outputs);

// Opens those that are written during the run. Discard the streams whether or not this succeeds.
bool outputs_open_streams(const Outputs *outputs, const AsScene *scene, Streams *streams,
                          AsError *error);

// Writes one of them, or finishes its stream. The result must have been measured.
bool outputs_write(const Outputs *outputs, int kind, const Result *result, Streams *streams,
                   AsError *error);
