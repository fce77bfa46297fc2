#pragma once

#include "sim/base/error.h"
#include "sim/scene.h"

static inline void task_report(AsTaskProgress progress, const char *task, double done) {
    if (progress.report) {
        progress.report(progress.context, task, done);
    }
}

static inline bool task_must_stop(AsTaskProgress progress) {
    return progress.must_stop && progress.must_stop(progress.context);
}

static inline bool task_goes_on(AsTaskProgress progress, AsError *error) {
    return !task_must_stop(progress) || as_fail(error, AS_FAILED, "stopped by the caller");
}
