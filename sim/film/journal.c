#include "sim/film/journal.h"

#include "sim/base/array.h"
#include "sim/base/error.h"
#include "sim/film/replay.h"
#include "sim/film/texels.h"

#define MOST_LAYERS_IN_A_FRAME ((size_t)1 << 22)

static size_t log_room(const AsJournal *journal) {
    return journal->log.bytes / sizeof(AsLayer);
}

static bool out_of_memory(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "out of memory for undo");
}

static bool allocate(AsJournal *journal, AsDevice *device, size_t texels, AsError *error) {
    const size_t room = 8 * texels < MOST_LAYERS_IN_A_FRAME ? 8 * texels : MOST_LAYERS_IN_A_FRAME;
    journal->top_layers = calloc(texels, sizeof *journal->top_layers);
    if ((journal->top_layers || out_of_memory(error)) &&
        as_buffer_create(device, &journal->watched, AS_BUFFER_RESIDENT, texels, error) &&
        as_buffer_create(device, &journal->log, AS_BUFFER_RESIDENT, room * sizeof(AsLayer),
                         error)) {
        return true;
    }
    as_journal_destroy(journal, device);
    return false;
}

void as_journal_destroy(AsJournal *journal, AsDevice *device) {
    as_buffer_destroy(device, &journal->watched);
    as_buffer_destroy(device, &journal->log);
    free(journal->layers);
    free(journal->top_layers);
    free(journal->paints);
    free(journal->paint_strokes);
    *journal = (AsJournal){0};
}

bool as_journal_begin(AsJournal *journal, AsDevice *device, const AsPaper *paper, AsStroke stroke,
                      AsError *error) {
    if (!journal->top_layers && !allocate(journal, device, as_paper_texels(paper), error)) {
        return false;
    }
    if (journal->stroke_count == AS_MAX_UNDO_STROKES) {
        as_journal_forget(journal, 1);
    }
    stroke.number = ++journal->strokes_begun;
    stroke.first_layer = journal->layer_count;
    journal->strokes[journal->stroke_count++] = stroke;
    return true;
}

static void unlink_layers(AsJournal *journal, size_t first) {
    for (size_t i = first; i < journal->layer_count; i++) {
        journal->top_layers[journal->layers[i].texel] = 0;
    }
}

static void link_layers(AsJournal *journal, size_t first) {
    for (size_t i = first; i < journal->layer_count; i++) {
        journal->top_layers[journal->layers[i].texel] = (uint32_t)i + 1;
    }
}

static bool is_logging(const AsJournal *journal) {
    return journal->stroke_count > 0 && !journal->redo_is_lost;
}

void as_journal_forget(AsJournal *journal, int oldest_strokes) {
    const int undoable = journal->stroke_count - journal->undone_count;
    if (oldest_strokes > undoable) {
        journal->redo_is_lost = true;
        oldest_strokes = undoable;
    }
    journal->stroke_count -= oldest_strokes;
    memmove(journal->strokes, journal->strokes + oldest_strokes,
            (size_t)journal->stroke_count * sizeof(AsStroke));
    const size_t stale =
        is_logging(journal) ? journal->strokes[0].first_layer : journal->layer_count;
    // Moving the rest down for every stroke would stall the hand that begins the next.
    if (stale == 0 ||
        (2 * stale < journal->layer_count && journal->layer_count < AS_MAX_JOURNAL_LAYERS)) {
        return;
    }
    unlink_layers(journal, 0);
    journal->layer_count -= stale;
    memmove(journal->layers, journal->layers + stale, journal->layer_count * sizeof(AsLayer));
    link_layers(journal, 0);
    for (int i = 0; is_logging(journal) && i < journal->stroke_count; i++) {
        journal->strokes[i].first_layer -= stale;
        journal->strokes[i].first_layer_since_undo -= stale;
    }
}

static void keep_within_limit(AsJournal *journal) {
    while (journal->layer_count >= AS_MAX_JOURNAL_LAYERS) {
        as_journal_forget(journal, 1);
    }
}

uint64_t as_journal_first_stroke(const AsJournal *journal) {
    return journal->stroke_count > 0 ? journal->strokes[0].number : UINT64_MAX;
}

uint64_t as_journal_first_undone(const AsJournal *journal) {
    const int first = journal->stroke_count - journal->undone_count;
    return journal->undone_count > 0 ? journal->strokes[first].number : UINT64_MAX;
}

void as_journal_enrol(AsJournal *journal, AsPigment *paint, uint64_t stroke) {
    paint->undoable = stroke >= as_journal_first_stroke(journal);
    if (!is_logging(journal) || paint->coat > 0) {
        return;
    }
    const size_t count = journal->paint_count + 1;
    if (count > AS_MOST_COATS || !AS_MAKE_ROOM(journal->paints, journal->paint_room, count) ||
        !AS_MAKE_ROOM(journal->paint_strokes, journal->paint_stroke_room, count)) {
        as_journal_forget(journal, journal->stroke_count);
        return;
    }
    journal->paints[count - 1] = *paint;
    journal->paint_strokes[count - 1] = stroke;
    journal->paint_count = count;
    paint->coat = (uint32_t)count;
}

AsLayerLog as_journal_log(const AsJournal *journal) {
    if (!is_logging(journal)) {
        return (AsLayerLog){0};
    }
    return (AsLayerLog){.watched = journal->watched.device,
                        .layers = journal->log.device,
                        .room = (uint32_t)log_room(journal)};
}

// While a frame is collected, these bits of a texel's top layer tell what the frame has put on it.
enum {
    HAS_LAYER = 1 << 28,
    HAS_SEVERAL = 1 << 29,
    HAS_STROKE = 1 << 30
};

static void survey_layer(AsJournal *journal, const AsLayer *layer) {
    uint32_t *top = &journal->top_layers[layer->texel];
    *top |= *top & HAS_LAYER ? HAS_SEVERAL : HAS_LAYER;
    *top |= as_stroke_of_layer(journal, layer) >= as_journal_first_stroke(journal) ? HAS_STROKE : 0;
}

// Unmixed layers of one paint that lie straight on each other count as one.
static void keep_if_needed(AsJournal *journal, AsLayer layer) {
    uint32_t *top = &journal->top_layers[layer.texel];
    const bool has_stroke = *top & HAS_STROKE;
    layer.joins = !(*top & HAS_LAYER);
    layer.mixed = layer.joins || *top & HAS_SEVERAL;
    *top &= HAS_LAYER - 1;
    AsLayer *below = *top > 0 ? &journal->layers[*top - 1] : NULL;
    if (below && below->coat == layer.coat && !below->mixed && !layer.mixed) {
        below->amount += layer.amount;
    } else if (below || has_stroke) {
        journal->layers[journal->layer_count++] = layer;
        *top = (uint32_t)journal->layer_count;
    }
}

bool as_journal_collect(AsJournal *journal, const AsDevice *device, uint32_t logged,
                        AsError *error) {
    if (logged == 0) {
        return true;
    }
    const size_t first = journal->layer_count;
    if (logged > log_room(journal) ||
        !AS_MAKE_ROOM(journal->layers, journal->layer_room, first + logged)) {
        as_journal_forget(journal, journal->stroke_count);
        return true;
    }
    if (!as_buffer_read(device, &journal->log, 0, logged * sizeof(AsLayer), journal->layers + first,
                        error)) {
        return false;
    }
    for (size_t i = first; i < first + logged; i++) {
        survey_layer(journal, &journal->layers[i]);
    }
    for (size_t i = first; i < first + logged; i++) {
        keep_if_needed(journal, journal->layers[i]);
    }
    keep_within_limit(journal);
    return true;
}

// Each layer's texel takes what lies under the layer, and the layer takes what the texel showed.
static bool exchange(const AsJournal *journal, const AsDevice *device, AsCoating coating,
                     AsLayer *layers, size_t count, AsError *error) {
    coating.log = as_journal_log(journal);
    bool done = true;
    for (size_t first = 0; done && first < count; first += log_room(journal)) {
        const size_t part = count - first < log_room(journal) ? count - first : log_room(journal);
        const size_t bytes = part * sizeof *layers;
        coating.log.room = (uint32_t)part;
        done = as_buffer_write(device, &journal->log, 0, bytes, layers + first, error) &&
               as_launch_on_paper(device, AS_PASS_RESTORE, &coating, error) &&
               as_buffer_read(device, &journal->log, 0, bytes, layers + first, error);
    }
    return done;
}

bool as_journal_undo(AsJournal *journal, const AsDevice *device, AsCoating coating,
                     AsError *error) {
    AsStroke *stroke = &journal->strokes[journal->stroke_count - journal->undone_count - 1];
    const AsReplay replay = {.first_layer = stroke->first_layer,
                             .first_stroke = stroke->number,
                             .last_stroke = stroke->number,
                             .first_hidden = stroke->number};
    const size_t end = journal->layer_count;
    size_t count = 0;
    AsLayer *texels = as_replay(journal, &coating, replay, &count);
    const bool done =
        ((texels && AS_MAKE_ROOM(journal->layers, journal->layer_room, end + count + 1)) ||
         out_of_memory(error)) &&
        exchange(journal, device, coating, texels, count, error);
    if (done && texels) {
        memcpy(journal->layers + end, texels, count * sizeof *texels);
        journal->layer_count += count;
        link_layers(journal, end);
        stroke->first_layer_since_undo = end;
        journal->undone_count++;
        keep_within_limit(journal);
    }
    free(texels);
    return done;
}

// Removes the layers of some strokes that have nothing in them. One in a mixture has to stay, since
// it may be the one that holds what lay under the mixture.
static void drop_empty_layers(AsJournal *journal, AsReplay replay) {
    unlink_layers(journal, replay.first_layer);
    size_t kept = replay.first_layer;
    for (size_t i = replay.first_layer; i < journal->layer_count; i++) {
        const AsLayer *layer = &journal->layers[i];
        if (layer->mixed || layer->amount > 0 || !as_is_replayed(journal, replay, layer)) {
            journal->layers[kept++] = *layer;
        }
    }
    journal->layer_count = kept;
    link_layers(journal, 0);
}

bool as_journal_redo(AsJournal *journal, const AsDevice *device, AsCoating coating,
                     AsError *error) {
    const AsStroke *stroke = &journal->strokes[journal->stroke_count - journal->undone_count];
    const AsReplay replay = {.first_layer = stroke->first_layer_since_undo,
                             .first_stroke = stroke->number,
                             .last_stroke = stroke->number,
                             .first_hidden = stroke->number + 1,
                             .updates_layers = true};
    size_t count = 0;
    AsLayer *texels = as_replay(journal, &coating, replay, &count);
    if (!texels) {
        return out_of_memory(error);
    }
    const bool done = exchange(journal, device, coating, texels, count, error);
    free(texels);
    drop_empty_layers(journal, replay);
    journal->undone_count--;
    return done;
}

static bool drop_undone_layers(AsJournal *journal, const AsCoating *coating) {
    const AsStroke *first = &journal->strokes[journal->stroke_count - journal->undone_count];
    const AsReplay replay = {.first_layer = first->first_layer,
                             .first_stroke = first->number,
                             .last_stroke = UINT64_MAX,
                             .first_hidden = first->number,
                             .updates_layers = true};
    size_t count = 0;
    AsLayer *texels = as_replay(journal, coating, replay, &count);
    if (!texels) {
        return false;
    }
    free(texels); // the paper shows them already
    for (size_t i = replay.first_layer; i < journal->layer_count; i++) {
        if (as_is_replayed(journal, replay, &journal->layers[i])) {
            journal->layers[i].amount = 0;
        }
    }
    drop_empty_layers(journal, replay);
    return true;
}

bool as_journal_drop_undone(AsJournal *journal, AsCoating coating, AsError *error) {
    if (!journal->redo_is_lost && !drop_undone_layers(journal, &coating)) {
        return out_of_memory(error);
    }
    journal->stroke_count -= journal->undone_count;
    journal->undone_count = 0;
    journal->redo_is_lost = false;
    as_journal_forget(journal, 0);
    return true;
}
