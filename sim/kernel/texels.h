// What the coating pass does to one texel.
#ifndef AS_TEXELS_H
#define AS_TEXELS_H

#include "sim/kernel/batch.h"
#include "sim/physics/film.h"
#include "sim/physics/swatch.h"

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

AS_INLINE void as_restore_texel(const AsCoating *coating, uint32_t entry) {
    const AsLayer layer = coating->log.layers[entry];
    as_set_texel(coating, layer.texel, layer.film_um, layer.reflectance);
}

AS_INLINE void as_lay_paint(const AsCoating *coating, const AsPaint *paint, double hits,
                            double *film_um, AsVec3 *reflectance) {
    const AsVec3 under = *reflectance;
    if (coating->model == AS_MODEL_SPRAY) {
        const double added_um = hits * paint->film_um;
        *film_um += added_um;
        const AsVec3 scattering = as_scale(paint->scattering, (float)added_um);
        *reflectance = as_vec3(as_kubelka_munk(under.x, paint->color.x, scattering.x),
                               as_kubelka_munk(under.y, paint->color.y, scattering.y),
                               as_kubelka_munk(under.z, paint->color.z, scattering.z));
    } else {
        const float kept = as_exp2((float)hits * coating->log2_kept);
        *reflectance = as_vec3(as_blend(under.x, paint->color.x, kept),
                               as_blend(under.y, paint->color.y, kept),
                               as_blend(under.z, paint->color.z, kept));
    }
}

AS_INLINE void as_log_layer(const AsLayerLog *log, const AsPaint *paint, AsLayer layer) {
    if (paint->undoable) {
        log->watched[layer.texel] = 1;
    }
    if (log->watched[layer.texel]) {
        const uint32_t entry = as_atomic_add(log->count, 1);
        if (entry < log->room) {
            log->layers[entry] = layer;
        }
    }
}

// Turns one plane's hits into a layer of paint. Whole counts, applied in the order of the planes,
// give the same bits however the threads ran.
AS_INLINE void as_coat_texel(const AsCoating *coating, uint32_t plane, uint32_t texel) {
    const AsFreshPaint *fresh = &coating->fresh;
    uint32_t *counter = &fresh->hits[plane * fresh->spans * AS_TEXELS_PER_SPAN + texel];
    if (*counter == 0) {
        return;
    }
    const uint32_t cell = texel - coating->first_cell;
    const double hits =
        (double)*counter * (cell < coating->cells ? coating->cell_gains[cell] : 1.0f);
    *counter = 0;

    const AsPaint *paint = &coating->paints[fresh->first_paint + plane];
    double film_um = coating->film_um[texel];
    AsVec3 reflectance = coating->reflectances[texel];
    if (coating->log.watched) {
        AsLayer layer;
        layer.film_um = film_um;
        layer.reflectance = reflectance;
        layer.amount = (float)hits;
        layer.texel = texel;
        layer.coat = paint->coat & ((1U << 30) - 1);
        as_log_layer(&coating->log, paint, layer);
    }
    as_lay_paint(coating, paint, hits, &film_um, &reflectance);
    as_set_texel(coating, texel, film_um, reflectance);
}

#endif
