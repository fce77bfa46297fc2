#include "sim/film/undo/journal.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/film/undo/replay.h"

#define MOST_LOGGED_SPANS ((size_t)1 << 18) // in a frame

static bool out_of_memory(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "out of memory for undo");
}

static bool is_logging(const AsJournal *journal) {
    return journal->stroke_count > 0 && !journal->redo_is_lost;
}

static void free_event(AsJournal *journal, AsEvent *event) {
    journal->event_bytes -= sizeof *event + event->bytes;
    free(event->packed);
}

static void drop_oldest_events(AsJournal *journal, size_t count) {
    if (count == 0) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        free_event(journal, &journal->events[i]);
    }
    journal->event_count -= count;
    memmove(journal->events, journal->events + count, journal->event_count * sizeof(AsEvent));
    for (int i = 0; is_logging(journal) && i < journal->stroke_count; i++) {
        journal->strokes[i].first_event -= count;
    }
}

void as_journal_forget(AsJournal *journal, int oldest_strokes) {
    const int undoable = journal->stroke_count - journal->undone_count;
    if (oldest_strokes > undoable) {
        journal->redo_is_lost = true;
        oldest_strokes = undoable;
    }
    for (int i = 0; i < oldest_strokes; i++) {
        free(journal->strokes[i].awake_tiles);
    }
    journal->stroke_count -= oldest_strokes;
    memmove(journal->strokes, journal->strokes + oldest_strokes,
            (size_t)journal->stroke_count * sizeof(AsStroke));
    drop_oldest_events(journal, is_logging(journal) ? journal->strokes[0].first_event
                                                    : journal->event_count);
    const uint64_t first = as_journal_first_stroke(journal), current = journal->versions.current;
    as_versions_forget_before(&journal->versions, first < current ? first : current);
}

void as_journal_drop_undone(AsJournal *journal) {
    const uint64_t first_undone = as_journal_first_undone(journal);
    for (; journal->undone_count > 0; journal->undone_count--) {
        free(journal->strokes[--journal->stroke_count].awake_tiles);
    }
    for (size_t i = 0; i < journal->event_count; i++) {
        AsEvent *event = &journal->events[i];
        if (event->stroke >= first_undone) { // it stays, but never shows again
            journal->event_bytes -= event->bytes;
            free(event->packed);
            *event = (AsEvent){.frame = event->frame, .stroke = UINT64_MAX};
        }
    }
    journal->redo_is_lost = false;
    as_journal_forget(journal, 0);
}

void as_journal_destroy(AsJournal *journal, AsDevice *device) {
    as_buffer_destroy(device, &journal->replay.mask);
    free(journal->replay.host_mask);
    as_journal_drop_undone(journal);
    as_journal_forget(journal, journal->stroke_count);
    as_versions_destroy(&journal->versions);
    as_buffer_destroy(device, &journal->log);
    free(journal->events);
    free(journal->entries);
    *journal = (AsJournal){0};
}

uint64_t as_journal_first_stroke(const AsJournal *journal) {
    return journal->stroke_count > 0 ? journal->strokes[0].number : UINT64_MAX;
}

uint64_t as_journal_first_undone(const AsJournal *journal) {
    const int first = journal->stroke_count - journal->undone_count;
    return journal->undone_count > 0 ? journal->strokes[first].number : UINT64_MAX;
}

AsHitLog as_journal_log(const AsJournal *journal) {
    return (AsHitLog){
        .holds_back = journal->replay.is_behind,
        .entries = is_logging(journal) ? journal->log.device : NULL,
        .room = is_logging(journal) ? (uint32_t)(journal->log.bytes / sizeof(AsSpanHits)) : 0};
}

static bool add_event(AsJournal *journal, AsEvent event, bool is_whole, AsError *error) {
    if (!is_whole ||
        !AS_MAKE_ROOM(journal->events, journal->event_room, journal->event_count + 1)) {
        free(event.packed);
        as_journal_forget(journal, journal->stroke_count);
        return !journal->replay.is_behind || as_fail(error, AS_FAILED, "out of memory for undo");
    }
    journal->events[journal->event_count++] = event;
    journal->event_bytes += sizeof event + event.bytes;
    // The oldest copy of the film is not counted: a large paper could never be undone.
    while (is_logging(journal) && !journal->replay.is_behind &&
           journal->event_bytes + (journal->stroke_count > 1 ? journal->versions.bytes : 0) >
               AS_MAX_JOURNAL_BYTES) {
        as_journal_forget(journal, 1);
    }
    return true;
}

bool as_journal_fetch_hits(AsJournal *journal, const AsDevice *device, uint32_t logged,
                           AsError *error) {
    if (logged > as_journal_log(journal).room) {
        as_journal_forget(journal, journal->stroke_count);
        return true;
    }
    return as_buffer_read(device, &journal->log, 0, logged * sizeof(AsSpanHits), journal->entries,
                          error);
}

bool as_journal_add_hits(AsJournal *journal, AsEvent event, uint32_t logged, uint32_t paint,
                         AsError *error) {
    if (!is_logging(journal)) {
        return true;
    }
    const bool is_whole = as_pack_hits(&event, journal->entries, logged, paint);
    return add_event(journal, event, is_whole, error);
}

bool as_journal_add_rules(AsJournal *journal, const AsPaper *paper, const AsDevice *device,
                          AsEvent event, AsError *error) {
    const size_t texels = paper->stencil.mask.bytes;
    if (!is_logging(journal)) {
        return true;
    }
    uint8_t *mask = malloc(texels + 1);
    const bool done = !mask || texels == 0 ||
                      as_buffer_read(device, &paper->stencil.mask, 0, texels, mask, error);
    const bool is_whole = done && mask && (texels == 0 || as_pack_mask(&event, mask, texels));
    free(mask);
    event.is_rules = true;
    return done && add_event(journal, event, is_whole, error);
}

static bool allocate(AsJournal *journal, const AsPaper *paper, AsDevice *device, AsError *error) {
    const size_t room = (size_t)fmin(8.0 * paper->spans, MOST_LOGGED_SPANS);
    free(journal->entries);
    journal->entries = malloc(room * sizeof(AsSpanHits));
    return (journal->entries || out_of_memory(error)) &&
           as_buffer_create(device, &journal->log, AS_BUFFER_RESIDENT, room * sizeof(AsSpanHits),
                            error);
}

bool as_journal_begin(AsJournal *journal, const AsPaper *paper, AsDevice *device, AsCoating film,
                      AsStroke stroke, AsError *error) {
    stroke.number = journal->strokes_begun + 1;
    if ((journal->log.bytes == 0 && !allocate(journal, paper, device, error)) ||
        !as_versions_save(&journal->versions, paper, device, film, stroke.number, error)) {
        return false;
    }
    journal->strokes_begun++;
    stroke.flow = paper->flow.state;
    stroke.awake_tiles = calloc(stroke.flow.awake + 1, sizeof(uint32_t));
    if (!stroke.awake_tiles) {
        return out_of_memory(error);
    }
    memcpy(stroke.awake_tiles, paper->flow.tiles, stroke.flow.awake * sizeof(uint32_t));
    if (journal->stroke_count == AS_MAX_UNDO_STROKES) {
        as_journal_forget(journal, 1);
    }
    stroke.first_event = journal->event_count;
    journal->strokes[journal->stroke_count++] = stroke;
    const AsEvent rules = {.frame = film.frame, .rules = film.rules, .is_restated = true};
    return as_journal_add_rules(journal, paper, device, rules, error);
}

bool as_journal_undo(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     AsError *error) {
    const AsStroke *stroke = &journal->strokes[journal->stroke_count - journal->undone_count - 1];
    const bool done = as_replay_begin(journal, paper, device, film, stroke, stroke->number, error);
    journal->undone_count += done;
    return done;
}

bool as_journal_redo(AsJournal *journal, AsPaper *paper, AsDevice *device, AsCoating film,
                     AsError *error) {
    const AsStroke *stroke = &journal->strokes[journal->stroke_count - journal->undone_count];
    const bool done =
        as_replay_begin(journal, paper, device, film, stroke, stroke->number + 1, error);
    journal->undone_count -= done;
    return done;
}
