#include "sim/film/undo/versions.h"

#include "sim/base/error.h"
#include "sim/film/copies.h"

#include <stdlib.h>

struct AsVersion {
    AsVersion *older;
    uint64_t stroke;
    uint8_t packed[];
};

// NULL if the span was bare.
static const AsVersion *version_at(const AsVersions *versions, uint32_t span, uint64_t stroke) {
    const AsVersion *version = versions->newest[span];
    while (version && version->stroke > stroke) {
        version = version->older;
    }
    return version && as_packed_bytes(version->packed) > sizeof(uint32_t) ? version : NULL;
}

static void drop(AsVersions *versions, AsVersion **link) {
    AsVersion *version = *link;
    *link = version->older;
    versions->bytes -= sizeof *version + as_packed_bytes(version->packed);
    free(version);
}

void as_versions_forget_before(AsVersions *versions, uint64_t stroke) {
    for (uint32_t span = 0; span < versions->spans; span++) {
        AsVersion *needed = versions->newest[span];
        while (needed && needed->stroke > stroke) {
            needed = needed->older;
        }
        while (needed && needed->older) {
            drop(versions, &needed->older);
        }
    }
}

static void drop_after(AsVersions *versions, uint64_t stroke) {
    for (uint32_t span = 0; span < versions->spans; span++) {
        while (versions->newest[span] && versions->newest[span]->stroke > stroke) {
            drop(versions, &versions->newest[span]);
        }
    }
}

void as_versions_destroy(AsVersions *versions) {
    drop_after(versions, 0);
    free(versions->newest);
    free(versions->states);
    free(versions->chosen);
    *versions = (AsVersions){0};
}

static bool out_of_memory(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "out of memory for undo");
}

static bool allocate(AsVersions *versions, uint32_t spans, AsError *error) {
    *versions = (AsVersions){.newest = calloc(spans, sizeof(AsVersion *)),
                             .states = malloc(spans),
                             .chosen = malloc(spans)};
    if (versions->newest && versions->states && versions->chosen) {
        versions->spans = spans;
        return true;
    }
    as_versions_destroy(versions);
    out_of_memory(error);
    return false;
}

typedef struct Errand {
    AsVersions *versions;
    uint64_t stroke;
} Errand;

static bool keep(void *context, uint32_t span, AsSpanCopy *copy) {
    const Errand *errand = context;
    uint8_t packed[AS_MOST_PACKED_BYTES];
    const size_t bytes = as_pack_span(copy, packed);
    AsVersion *version = malloc(sizeof *version + bytes);
    if (!version) {
        return false;
    }
    *version = (AsVersion){.older = errand->versions->newest[span], .stroke = errand->stroke};
    memcpy(version->packed, packed, bytes);
    errand->versions->newest[span] = version;
    errand->versions->bytes += sizeof *version + bytes;
    return true;
}

static bool mark_saved(AsVersions *versions, const AsPaper *paper, const AsDevice *device,
                       uint64_t stroke, AsError *error) {
    for (uint32_t span = 0; span < versions->spans; span++) {
        versions->states[span] = version_at(versions, span, stroke) ? AS_SPAN_SAVED : AS_SPAN_BARE;
    }
    versions->current = stroke;
    return as_buffer_write(device, &paper->marks, 0, versions->spans, versions->states, error);
}

bool as_versions_save(AsVersions *versions, const AsPaper *paper, const AsDevice *device,
                      AsCoating film, uint64_t stroke, AsError *error) {
    if ((!versions->newest && !allocate(versions, paper->spans, error)) ||
        !as_buffer_read(device, &paper->marks, 0, paper->spans, versions->states, error)) {
        return false;
    }
    drop_after(versions, versions->current);
    Errand errand = {versions, stroke};
    AsSpanCopy bare = {0};
    for (uint32_t span = 0; span < versions->spans; span++) {
        versions->chosen[span] = versions->states[span] == AS_SPAN_CHANGED;
        if (versions->states[span] == AS_SPAN_BARE && version_at(versions, span, stroke) &&
            !keep(&errand, span, &bare)) {
            return out_of_memory(error);
        }
    }
    return as_save_spans(paper, device, film, versions->chosen, keep, &errand, error) &&
           mark_saved(versions, paper, device, stroke, error);
}

static void give(void *context, uint32_t span, AsSpanCopy *copy) {
    const Errand *errand = context;
    as_unpack_span(version_at(errand->versions, span, errand->stroke)->packed, copy);
}

bool as_versions_restore(AsVersions *versions, const AsPaper *paper, const AsDevice *device,
                         AsCoating film, uint64_t stroke, AsError *error) {
    if (!as_buffer_read(device, &paper->marks, 0, paper->spans, versions->states, error)) {
        return false;
    }
    for (uint32_t span = 0; span < versions->spans; span++) {
        const AsVersion *wanted = version_at(versions, span, stroke);
        const uint8_t state = versions->states[span];
        versions->chosen[span] =
            wanted &&
            (state != AS_SPAN_SAVED || wanted != version_at(versions, span, versions->current));
        versions->states[span] = !wanted && state != AS_SPAN_BARE; // now: whether to make it bare
    }
    Errand errand = {versions, stroke};
    return as_load_spans(paper, device, film, versions->chosen, give, &errand, error) &&
           as_load_spans(paper, device, film, versions->states, NULL, NULL, error) &&
           mark_saved(versions, paper, device, stroke, error);
}
