// Some spans of a pass on one CPU thread, compiled once for each instruction set.
#pragma once

#include "sim/film/views.h"

typedef void AsSpanWork(AsPaperPass pass, const AsCoating *coating, uint32_t first, uint32_t end);
AsSpanWork as_pass_over_spans_portable, as_pass_over_spans_avx2, as_pass_over_spans_avx512;
