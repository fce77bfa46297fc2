// The film as it was when each stroke began. Only the spans that have changed since the stroke
// before are copied, so each span has a list of versions, newest first.
#pragma once

#include "sim/film/paper.h"

typedef struct AsVersion AsVersion;

typedef struct AsVersions {
    AsVersion **newest; // for each span; NULL until the first stroke
    uint8_t *states, *chosen;
    uint32_t spans;
    uint64_t current; // the stroke whose version the spans marked AS_SPAN_SAVED have
    size_t bytes;
} AsVersions;

// Versions later than the current one are dropped. After AS_BAD_INPUT, older ones still hold.
bool as_versions_save(AsVersions *versions, const AsPaper *paper, const AsDevice *device,
                      AsCoating film, uint64_t stroke, AsError *error);
bool as_versions_restore(AsVersions *versions, const AsPaper *paper, const AsDevice *device,
                         AsCoating film, uint64_t stroke, AsError *error);

void as_versions_forget_before(AsVersions *versions, uint64_t stroke);
void as_versions_destroy(AsVersions *versions); // only once every span is bare, or for good
