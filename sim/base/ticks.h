// Round numbers to mark a scale with.
#pragma once

// The least of 1, 2 or 5 times a power of ten that divides the span into at most this many steps.
double tick_step(double span, int steps);

// A round top for a scale from 0 that holds `highest`; 1 if that is 0 or NaN.
double tick_top(double highest);
