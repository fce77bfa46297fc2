// Turns Ctrl-C and the like into a request to stop, so that outputs can still be written.
#pragma once

// Call before SDL starts, which would otherwise install handlers of its own.
void interrupt_install(void);

// The number of the signal that asked us to stop, or 0.
int interrupt_signal(void);
