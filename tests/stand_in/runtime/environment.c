// Sets the stand-in up for a program that does not know of it, and looks for leaks at the exit.
#include "tests/stand_in/runtime/internal.h"

#include <stdlib.h>
#include <string.h>

static StandInProfile profile_named(const char *name) {
    static const char *const names[STAND_IN_PROFILES] = {
        [STAND_IN_CONCURRENT] = "concurrent",     [STAND_IN_LIMITED] = "limited",
        [STAND_IN_INTEGRATED] = "integrated",     [STAND_IN_UNMANAGED] = "unmanaged",
        [STAND_IN_NO_DEVICE] = "no-device",       [STAND_IN_OLD_DRIVER] = "old-driver",
        [STAND_IN_STUB_LIBRARY] = "stub-library", [STAND_IN_NO_DRIVER] = "no-driver",
    };
    for (StandInProfile profile = 0; profile < STAND_IN_PROFILES; profile++) {
        if (strcmp(name, names[profile]) == 0) {
            return profile;
        }
    }
    breach("there is no profile named %s", name);
}

static uint64_t number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : 0;
}

__attribute__((constructor)) static void start_from_environment(void) {
    const char *profile = getenv("STAND_IN_PROFILE");
    stand_in_start((StandInSetup){
        .profile = profile ? profile_named(profile) : STAND_IN_CONCURRENT,
        .capacity = number_in("STAND_IN_CAPACITY"),
        .mappable = number_in("STAND_IN_MAPPABLE"),
        .capability = (int)number_in("STAND_IN_CAPABILITY"),
        .driver_error = (int)number_in("STAND_IN_DRIVER_ERROR"),
        .loading_error = (int)number_in("STAND_IN_LOADING_ERROR"),
        .failing_allocation = number_in("STAND_IN_FAILING_ALLOCATION"),
        .failing_launch = number_in("STAND_IN_FAILING_LAUNCH"),
        .faulting_call = number_in("STAND_IN_FAULTING_CALL"),
    });
    (void)atexit(stand_in_check_leaks);
}
