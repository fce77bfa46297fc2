// Saves and loads all the paint. A painting is a heading, the tiles that are awake, a byte for each
// span that says whether it has paint, and those spans packed (sim/film/copies.h).
#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/base/hash.h"
#include "sim/world/film.h"

#define FORMAT 1 // of AsSpanCopy and this file

typedef struct Heading {
    uint64_t checksum; // of all that follows it
    uint64_t surfaces; // a fingerprint, with the format
    uint64_t picture;  // of the stencil whose card has the paint
    uint64_t rules;    // under which its tiles are awake
    int64_t frame;
    AsFlowState flow;
} Heading;

static uint64_t surfaces_of(const AsSim *sim) {
    const AsPaper *paper = &sim->paper;
    const uint64_t facts[] = {FORMAT,
                              sizeof(AsSpanCopy),
                              sim->def.model,
                              (uint64_t)paper->columns,
                              (uint64_t)paper->rows,
                              paper->spans,
                              paper->photo_fingerprint,
                              sim->parts.fingerprint};
    uint64_t hash = AS_EMPTY_HASH;
    as_hash_words(&hash, facts, sizeof facts);
    as_hash_words(&hash, &paper->texel_size, sizeof paper->texel_size);
    as_hash_words(&hash, &paper->blank, sizeof paper->blank);
    return hash;
}

static uint64_t checksum_of(const uint8_t *painting, size_t bytes) {
    uint64_t hash = AS_EMPTY_HASH;
    as_hash_bytes(&hash, painting + sizeof hash, bytes - sizeof hash);
    return hash;
}

typedef struct Draft {
    uint8_t *bytes;
    size_t count, room;
} Draft;

static bool append_span(void *context, uint32_t span, AsSpanCopy *copy) {
    Draft *draft = context;
    (void)span;
    if (!AS_MAKE_ROOM(draft->bytes, draft->room, draft->count + AS_MOST_PACKED_BYTES)) {
        return false;
    }
    draft->count += as_pack_span(copy, draft->bytes + draft->count);
    return true;
}

void *as_sim_save_painting(AsSim *sim, size_t *bytes, AsError *error) {
    if (!as_catch_up(sim, error)) {
        return NULL;
    }
    const AsPaper *paper = &sim->paper;
    Heading heading = {0,
                       surfaces_of(sim),
                       paper->stencil.picture,
                       as_rules_fingerprint(sim),
                       (int64_t)sim->frames_done,
                       paper->flow.state};
    const size_t tile_bytes = heading.flow.awake * sizeof(uint32_t);
    Draft draft = {.count = sizeof heading + tile_bytes + paper->spans};
    uint8_t *painted = malloc(paper->spans);
    if (!painted || !AS_MAKE_ROOM(draft.bytes, draft.room, draft.count)) {
        free(painted);
        as_fail(error, AS_BAD_INPUT, "out of memory for a copy of the paint");
        return NULL;
    }
    bool done = as_buffer_read(&sim->device, &paper->marks, 0, paper->spans, painted, error);
    for (uint32_t span = 0; done && span < paper->spans; span++) {
        painted[span] = painted[span] != AS_SPAN_BARE;
    }
    done = done && as_save_spans(paper, &sim->device, as_coating_of(sim), painted, append_span,
                                 &draft, error);
    if (done) {
        memcpy(draft.bytes, &heading, sizeof heading);
        memcpy(draft.bytes + sizeof heading, paper->flow.tiles, tile_bytes);
        memcpy(draft.bytes + sizeof heading + tile_bytes, painted, paper->spans);
        heading.checksum = checksum_of(draft.bytes, draft.count);
        memcpy(draft.bytes, &heading, sizeof heading);
        *bytes = draft.count;
    } else {
        free(draft.bytes);
    }
    free(painted);
    return done ? draft.bytes : NULL;
}

// Whether the lists and the spans fill the painting exactly, and name only tiles that there are.
static bool is_whole(const AsPaper *paper, const Heading *heading, const uint8_t *painting,
                     size_t bytes) {
    const size_t first_mark = sizeof *heading + (size_t)heading->flow.awake * sizeof(uint32_t);
    size_t at = first_mark + paper->spans;
    for (size_t i = sizeof *heading; at <= bytes && i < first_mark; i += sizeof(uint32_t)) {
        uint32_t tile;
        memcpy(&tile, painting + i, sizeof tile);
        at = tile < as_tiles_in(paper->flow.grid) ? at : SIZE_MAX;
    }
    for (uint32_t span = 0; at <= bytes && span < paper->spans; span++) {
        if (painting[first_mark + span]) {
            at +=
                at + sizeof(uint32_t) <= bytes ? as_packed_bytes(painting + at) : sizeof(uint32_t);
        }
    }
    return at == bytes;
}

typedef struct Reader {
    const uint8_t *next;
    int64_t frames_later;
} Reader;

static void next_span(void *context, uint32_t span, AsSpanCopy *copy) {
    Reader *reader = context;
    (void)span;
    reader->next += as_unpack_span(reader->next, copy);
    copy->span.head.clock += reader->frames_later;
    copy->span.head.latest_frame += reader->frames_later;
}

bool as_sim_load_painting(AsSim *sim, const void *painting, size_t bytes, AsError *error) {
    AsPaper *paper = &sim->paper;
    Heading heading = {0};
    if (bytes >= sizeof heading) {
        memcpy(&heading, painting, sizeof heading);
    }
    if (bytes < sizeof heading || heading.checksum != checksum_of(painting, bytes)) {
        return as_fail(error, AS_BAD_INPUT, "the painting is damaged");
    }
    if (heading.surfaces != surfaces_of(sim) || !is_whole(paper, &heading, painting, bytes)) {
        return as_fail(error, AS_BAD_INPUT,
                       "the painting is of other surfaces, or of another version");
    }
    const size_t tile_bytes = heading.flow.awake * sizeof(uint32_t);
    uint32_t *tiles = malloc(tile_bytes + 1);
    if (!tiles) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for the painting");
    }
    memcpy(tiles, (const uint8_t *)painting + sizeof heading, tile_bytes);
    const uint8_t *painted = (const uint8_t *)painting + sizeof heading + tile_bytes;
    const AsCoating film = as_coating_of(sim);
    Reader reader = {painted + paper->spans, film.frame - heading.frame};
    const bool done = as_sim_clear_paper(sim, error) &&
                      as_load_spans(paper, &sim->device, film, painted, next_span, &reader, error);
    as_flow_set(&paper->flow, heading.flow, tiles);
    free(tiles);
    const bool wipes_card = paper->stencil.cut && heading.picture != paper->stencil.picture;
    paper->stencil.picture = paper->stencil.cut ? paper->stencil.picture : heading.picture;
    return done && (heading.rules == as_rules_fingerprint(sim) ||
                    as_paper_change_rules(paper, &sim->device, film, wipes_card, error));
}
