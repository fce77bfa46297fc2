#include "sim/film/undo/replay.h"

#include "sim/base/error.h"

#include <stdlib.h>

typedef struct Replay {
    AsJournal *journal;
    AsPaper *paper;
    AsDevice *device;
    AsCoating film; // at the frame and under the rules that the replay has come to
    uint64_t first_hidden;
    uint8_t *host_mask;
    AsBuffer mask;
    bool has_stencil;
} Replay;

static bool take_rules(Replay *replay, const AsEvent *event, AsError *error) {
    replay->film.rules = event->rules;
    replay->has_stencil = event->packed != NULL;
    const size_t texels = replay->has_stencil ? replay->mask.bytes : 0;
    as_unpack_mask(event, replay->host_mask, texels);
    return as_buffer_write(replay->device, &replay->mask, 0, texels, replay->host_mask, error);
}

// as_landed_alike, for the strokes that show. A frame's events lie together.
static AsLanded landed_alike(const Replay *replay, const AsEvent *event) {
    const AsEvent *first = replay->journal->events, *end = first + replay->journal->event_count;
    const AsEvent *other = event;
    while (other > first && other[-1].frame == event->frame) {
        other--;
    }
    AsLanded sum = {0};
    for (; other < end && other->frame == event->frame; other++) {
        if (other->stroke < replay->first_hidden && other->paint.id == event->paint.id &&
            other->paint.first_of_can == event->paint.first_of_can) {
            sum.parcels += other->landed.parcels;
            sum.volume += other->landed.volume;
        }
    }
    return sum;
}

static bool recoat(const Replay *replay, const AsEvent *event, AsError *error) {
    const AsJournal *journal = replay->journal;
    AsCoating film = replay->film;
    film.span_count = event->spans;
    film.log = (AsHitLog){.entries = journal->log.device, .room = event->spans};
    film.logged_paint = event->paint;
    film.logged_landed = landed_alike(replay, event);
    as_unpack_hits(event, journal->entries);
    return as_buffer_write(replay->device, &journal->log, 0, event->spans * sizeof(AsSpanHits),
                           journal->entries, error) &&
           as_launch_on_paper(replay->device, AS_PASS_RECOAT, &film, error) &&
           as_flow_wake(&replay->paper->flow, replay->device, error);
}

// Lets paint flow in every frame before `end`, from the one that is next to.
static bool flow_until(Replay *replay, int64_t *next, int64_t end, AsError *error) {
    AsFlow *flow = &replay->paper->flow;
    bool done = true;
    for (; done && *next < end && flow->state.awake > 0; ++*next) {
        replay->film.frame = *next;
        done = as_flow_step(flow, replay->device, &replay->film,
                            replay->has_stencil ? replay->mask.device : NULL, error);
    }
    *next = end;
    return done;
}

// Rules change before a frame, and paint lands after the frame's flow.
static bool play(Replay *replay, const AsEvent *first, AsError *error) {
    const AsEvent *end = replay->journal->events + replay->journal->event_count;
    const int64_t now = replay->film.frame;
    int64_t next = first->frame;
    bool done = take_rules(replay, first, error);
    for (const AsEvent *event = first + 1; done && event < end; event++) {
        if (event->stroke >= replay->first_hidden || event->is_restated) {
            continue;
        }
        done = flow_until(replay, &next, event->frame + !event->is_rules, error);
        replay->film.frame = event->frame;
        done = done &&
               (event->is_rules ? take_rules(replay, event, error) &&
                                      as_paper_change_rules(replay->paper, replay->device,
                                                            replay->film, event->wipes_card, error)
                                : recoat(replay, event, error));
    }
    return done && flow_until(replay, &next, now, error);
}

bool as_replay(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
               const AsStroke *from, uint64_t first_hidden, AsError *error) {
    const size_t texels = as_paper_first_cell(paper);
    Replay replay = {journal, paper, device, film, first_hidden, .host_mask = malloc(texels)};
    bool done = (replay.host_mask || as_fail(error, AS_BAD_INPUT, "out of memory for undo")) &&
                as_buffer_create(device, &replay.mask, AS_BUFFER_RESIDENT, texels, error);
    if (done) {
        as_flow_set(&paper->flow, from->flow, from->awake_tiles);
        done = as_versions_restore(&journal->versions, paper, device, film, from->number, error) &&
               play(&replay, &journal->events[from->first_event], error);
    }
    as_buffer_destroy(device, &replay.mask);
    free(replay.host_mask);
    return done;
}
