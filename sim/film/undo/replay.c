#include "sim/film/undo/replay.h"

#include "sim/base/error.h"

#include <stdlib.h>

#define LAUNCH_EFFORT 10.0 // of waiting for the back end, which is all that a GPU's step costs
#define SPAN_EFFORT 0.02

static bool take_rules(AsReplay *replay, const AsDevice *device, const AsEvent *event,
                       AsError *error) {
    replay->rules = event->rules;
    replay->has_stencil = event->packed != NULL;
    const size_t texels = replay->has_stencil ? replay->mask.bytes : 0;
    as_unpack_mask(event, replay->host_mask, texels);
    return as_buffer_write(device, &replay->mask, 0, texels, replay->host_mask, error);
}

bool as_replay_begin(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     const AsStroke *from, uint64_t first_hidden, AsError *error) {
    AsReplay *replay = &journal->replay;
    const size_t texels = as_paper_first_cell(paper);
    replay->host_mask = replay->host_mask ? replay->host_mask : malloc(texels);
    if (!replay->host_mask) {
        return as_fail(error, AS_BAD_INPUT, "out of memory for undo");
    }
    if (replay->mask.bytes == 0 &&
        !as_buffer_create(device, &replay->mask, AS_BUFFER_RESIDENT, texels, error)) {
        return false;
    }
    const AsEvent *first = &journal->events[from->first_event];
    replay->is_behind = true;
    replay->first_hidden = first_hidden;
    replay->next_event = from->first_event + 1;
    replay->next_flow = first->frame;
    as_flow_set(&paper->flow, from->flow, from->awake_tiles);
    return as_versions_restore(&journal->versions, paper, device, film, from->number, error) &&
           take_rules(replay, device, first, error) &&
           as_replay_go_on(journal, paper, device, film, 8 * AS_FRAME_OF_EFFORT, error);
}

// as_landed_alike, for the strokes that show. A frame's events lie together.
static AsLanded landed_alike(const AsJournal *journal, const AsEvent *event) {
    const AsEvent *other = event, *end = journal->events + journal->event_count;
    while (other > journal->events && other[-1].frame == event->frame) {
        other--;
    }
    AsLanded sum = {0};
    for (; other < end && other->frame == event->frame; other++) {
        if (other->stroke < journal->replay.first_hidden && other->paint.id == event->paint.id &&
            other->paint.first_of_can == event->paint.first_of_can) {
            sum.parcels += other->landed.parcels;
            sum.volume += other->landed.volume;
        }
    }
    return sum;
}

static bool play(AsJournal *journal, AsPaper *paper, const AsDevice *device, AsCoating film,
                 const AsEvent *event, AsError *error) {
    film.frame = event->frame;
    film.rules = event->is_rules ? event->rules : journal->replay.rules;
    if (event->is_rules) {
        return take_rules(&journal->replay, device, event, error) &&
               as_paper_change_rules(paper, device, film, event->wipes_card, error);
    }
    film.span_count = event->spans;
    film.log = (AsHitLog){.entries = journal->log.device, .room = event->spans};
    film.logged_paint = event->paint;
    film.logged_landed = landed_alike(journal, event);
    as_unpack_hits(event, journal->entries);
    return as_buffer_write(device, &journal->log, 0, event->spans * sizeof(AsSpanHits),
                           journal->entries, error) &&
           as_launch_on_paper(device, AS_PASS_RECOAT, &film, error) &&
           as_flow_wake(&paper->flow, device, error);
}

// NULL after the last.
static const AsEvent *next_that_shows(AsJournal *journal) {
    AsReplay *replay = &journal->replay;
    for (; replay->next_event < journal->event_count; replay->next_event++) {
        const AsEvent *event = &journal->events[replay->next_event];
        if (event->stroke < replay->first_hidden && !event->is_restated) {
            return event;
        }
    }
    return NULL;
}

// Rules change before a frame, and paint lands after the frame's flow.
bool as_replay_go_on(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     double effort, AsError *error) {
    AsReplay *replay = &journal->replay;
    AsFlow *flow = &paper->flow;
    const int64_t now = film.frame, least_frame = replay->next_flow + 2;
    const double on_cpu = device->backend == AS_BACKEND_CPU;
    bool done = true;
    while (done && replay->is_behind && (effort > 0 || replay->next_flow <= least_frame)) {
        const AsEvent *event = next_that_shows(journal);
        const int64_t flows_until = event ? event->frame + !event->is_rules : now;
        if (replay->next_flow < flows_until && flow->state.awake > 0) {
            effort -= flow->state.waited < flow->state.waits
                          ? 0
                          : LAUNCH_EFFORT + on_cpu * flow->state.awake;
            film.frame = replay->next_flow++;
            film.rules = replay->rules;
            done = as_flow_step(flow, device, &film,
                                replay->has_stencil ? replay->mask.device : NULL, error);
        } else if (event) {
            effort -= LAUNCH_EFFORT + SPAN_EFFORT * event->spans;
            replay->next_flow = flows_until;
            replay->next_event++;
            done = play(journal, paper, device, film, event, error);
        } else {
            replay->is_behind = false;
        }
    }
    return done;
}
