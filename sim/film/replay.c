#include "sim/film/replay.h"

#include "sim/film/coat.h"

#include <stdlib.h>

typedef struct Texel {
    AsMixture coat;     // the layers of one frame, still to be laid
    uint32_t top_layer; // the journal's, put aside
    bool has_changed;   // until then, what the journal has under a layer still holds
} Texel;

// While a replay runs, its texels have this and their index in place of their top layer.
#define REPLAYED (1U << 31)

typedef struct Canvas {
    AsLayer *shown;
    Texel *texels;
    size_t count;
} Canvas;

static void list_texels(AsJournal *journal, AsReplay replay, Canvas *canvas) {
    for (size_t i = replay.first_layer; i < journal->layer_count; i++) {
        const AsLayer *layer = &journal->layers[i];
        uint32_t *top = &journal->top_layers[layer->texel];
        if (as_is_replayed(journal, replay, layer) && !(*top & REPLAYED)) {
            canvas->shown[canvas->count] = (AsLayer){.texel = layer->texel, .coat = layer->coat};
            canvas->texels[canvas->count] = (Texel){.top_layer = *top};
            *top = REPLAYED | (uint32_t)canvas->count++;
        }
    }
}

static void lay_coat(const AsCoating *coating, Texel *texel, AsLayer *shown) {
    shown->reflectance =
        as_reflectance_with(coating->model, coating->log2_kept, texel->coat, shown->reflectance);
    texel->coat = as_no_coat();
}

static void replay_layer(const AsJournal *journal, const AsCoating *coating, AsReplay replay,
                         AsLayer *layer, Texel *texel, AsLayer *shown) {
    if (!layer->joins && !texel->has_changed) {
        texel->coat = as_no_coat();
        shown->film_um = layer->film_um;
        shown->reflectance = layer->reflectance;
    } else if (!layer->joins) {
        lay_coat(coating, texel, shown);
        if (replay.updates_layers) {
            layer->film_um = shown->film_um;
            layer->reflectance = shown->reflectance;
        }
    }
    const uint64_t stroke = as_stroke_of_layer(journal, layer);
    texel->has_changed |= stroke >= replay.first_stroke;
    if (layer->coat == 0) {
        // Always the second of its frame.
        texel->coat.weight = as_add(texel->coat.weight, layer->unlogged.weight);
        texel->coat.weighted = as_add(texel->coat.weighted, layer->unlogged.weighted);
    } else if (stroke < replay.first_hidden && layer->amount > 0) {
        as_add_paint(coating->model, &journal->paints[layer->coat - 1U], layer->amount,
                     &texel->coat, &shown->film_um);
    }
}

AsLayer *as_replay(AsJournal *journal, const AsCoating *coating, AsReplay replay, size_t *count) {
    size_t most = 1;
    for (size_t i = replay.first_layer; i < journal->layer_count; i++) {
        most += as_is_replayed(journal, replay, &journal->layers[i]);
    }
    Canvas canvas = {calloc(most, sizeof(AsLayer)), calloc(most, sizeof(Texel)), 0};
    if (!canvas.shown || !canvas.texels) {
        free(canvas.shown);
        free(canvas.texels);
        return NULL;
    }
    list_texels(journal, replay, &canvas);
    for (size_t i = replay.first_layer; i < journal->layer_count; i++) {
        const uint32_t top = journal->top_layers[journal->layers[i].texel];
        if (top & REPLAYED) {
            replay_layer(journal, coating, replay, &journal->layers[i],
                         &canvas.texels[top - REPLAYED], &canvas.shown[top - REPLAYED]);
        }
    }
    for (size_t i = 0; i < canvas.count; i++) {
        lay_coat(coating, &canvas.texels[i], &canvas.shown[i]);
        journal->top_layers[canvas.shown[i].texel] = canvas.texels[i].top_layer;
    }
    free(canvas.texels);
    *count = canvas.count;
    return canvas.shown;
}
