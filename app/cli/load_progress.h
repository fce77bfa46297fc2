// A line on a terminal's standard error that says how far a slow load has come.
#pragma once

// A load that is over at once shows nothing. A share of 1 ends it and clears the line.
void load_progress(const char *task, double share);
