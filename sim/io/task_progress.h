#pragma once

#include "sim/scene.h"

static inline void task_report(AsTaskProgress progress, const char *task, double done) {
    if (progress.report) {
        progress.report(progress.context, task, done);
    }
}
