// What the coating pass does to one texel: begin a coat, take each plane's hits into it, end it.
//
// Hits are whole counts and are taken in the order of the planes, so the bits are the same however
// the threads ran. When there are more paints than planes, the paints fly in groups with a coating
// pass after each, and the coat waits in a buffer until the frame's last group.
#pragma once

#include "sim/base/swatch.h"
#include "sim/film/coat.h"

#define AS_MOST_COATS ((1U << 30) - 1) // what AsLayer.coat holds

AS_INLINE void as_set_texel(const AsCoating *coating, uint32_t texel, double film_um,
                            AsVec3 reflectance) {
    coating->film_um[texel] = film_um;
    coating->reflectances[texel] = reflectance;
    coating->swatches[texel] = as_swatch_pack(reflectance);
}

AS_INLINE void as_blank_texel(const AsCoating *coating, uint32_t texel) {
    const bool on_part = texel - coating->first_cell < coating->cells;
    as_set_texel(coating, texel, 0.0,
                 on_part ? coating->parts[as_part_with_cell(coating->parts, texel)].bare
                         : coating->blank);
}

// The texel takes the film and colour in an entry of the log, and the entry takes the texel's.
AS_INLINE void as_exchange_texel(const AsCoating *coating, uint32_t entry) {
    AsLayer *layer = &coating->log.layers[entry];
    const double film_um = coating->film_um[layer->texel];
    const AsVec3 reflectance = coating->reflectances[layer->texel];
    as_set_texel(coating, layer->texel, layer->film_um, layer->reflectance);
    layer->film_um = film_um;
    layer->reflectance = reflectance;
}

AS_INLINE void as_append_layer(const AsLayerLog *log, AsLayer layer) {
    const uint32_t entry = as_atomic_add(log->count, 1);
    if (entry < log->room) {
        log->layers[entry] = layer;
    }
}

// Logs hits that are about to join `coat`, if a stroke has ever touched the texel.
AS_INLINE void as_log_hits(const AsCoating *coating, const AsPigment *paint, uint32_t texel,
                           double hits, AsMixture coat) {
    const AsLayerLog *log = &coating->log;
    const bool watched = log->watched[texel];
    if (!watched && !paint->undoable) {
        return;
    }
    AsLayer layer;
    layer.film_um = coating->film_um[texel];
    layer.reflectance = coating->reflectances[texel];
    layer.amount = (float)hits;
    layer.texel = texel;
    layer.coat = paint->coat & AS_MOST_COATS;
    layer.mixed = layer.joins = 0; // the journal finds these
    as_append_layer(log, layer);
    if (!watched) {
        log->watched[texel] = 1;
        if (as_has_paint(coat)) {
            layer.unlogged = coat;
            layer.coat = 0;
            as_append_layer(log, layer);
        }
    }
}

AS_INLINE AsMixture as_begin_coat(const AsCoating *coating, uint32_t texel) {
    return coating->waiting ? coating->waiting[texel] : as_no_coat();
}

AS_INLINE uint32_t *as_plane_of_hits(const AsFreshPaint *fresh, uint32_t plane) {
    return fresh->hits + (size_t)plane * fresh->spans * AS_TEXELS_PER_SPAN;
}

// What a hit counts for there, beside one on the paper.
AS_INLINE float as_gain_of(const AsCoating *coating, uint32_t texel) {
    const uint32_t cell = texel - coating->first_cell;
    return cell < coating->cells ? coating->cell_gains[cell] : 1.0f;
}

AS_INLINE void as_take_hits(const AsCoating *coating, uint32_t plane, uint32_t texel,
                            AsMixture *coat) {
    uint32_t *counter = as_plane_of_hits(&coating->fresh, plane) + texel;
    if (*counter == 0) {
        return;
    }
    const double hits = (double)*counter * as_gain_of(coating, texel);
    *counter = 0;
    const AsPigment *paint = &coating->paints[coating->fresh.first_paint + plane];
    if (coating->log.watched) {
        as_log_hits(coating, paint, texel, hits, *coat);
    }
    if (!paint->undone) {
        as_add_paint(coating->model, paint, hits, coat, &coating->film_um[texel]);
    }
}

// Puts the coat aside if more groups are to come, and tells whether it is to be laid now.
AS_INLINE bool as_end_coat(const AsCoating *coating, uint32_t texel, AsMixture coat) {
    if (coating->waiting && as_has_paint(coat)) {
        coating->waiting[texel] = coating->more_groups ? coat : as_no_coat();
    }
    return as_has_paint(coat) && !coating->more_groups;
}

AS_INLINE void as_lay_coat(const AsCoating *coating, AsModel model, uint32_t texel,
                           AsMixture coat) {
    AsVec3 *color = &coating->reflectances[texel];
    const AsVec3 coated =
        as_reflectance_with(model, coating->log2_kept, coat, as_vec3(color->x, color->y, color->z));
    color->x = coated.x; // field by field, or a loop over this would stay scalar
    color->y = coated.y;
    color->z = coated.z;
    coating->swatches[texel] = as_swatch_pack(coated);
}

// Coats that wait in a span must be laid even if no later group lands there.
AS_INLINE void as_flag_for_next_group(const AsCoating *coating, uint32_t span) {
    if (coating->more_groups) {
        coating->fresh.flags[(size_t)span * coating->fresh.planes] = 1;
    }
}
