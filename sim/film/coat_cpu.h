// The coating pass on one CPU thread, compiled once for each instruction set.
#pragma once

#include "sim/film/views.h"

typedef void AsSpanCoater(const AsCoating *coating, uint32_t first_span, uint32_t end_span);
AsSpanCoater as_coat_spans_portable, as_coat_spans_avx2, as_coat_spans_avx512;
