#pragma once

#include "sim/io/warnings.h"
#include "sim/studies.h"

static inline void say(AsListener listener, AsSaying saying, const char *text) {
    listener.hear(listener.context, saying, text);
}

static inline void say_warnings(AsListener listener, const Warnings *warnings) {
    for (int i = 0; i < warnings->count; i++) {
        say(listener, AS_SAYING_WARNING, warnings->messages[i]);
    }
}
