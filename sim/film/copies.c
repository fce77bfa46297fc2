#include "sim/film/copies.h"

#include "sim/base/error.h"

#include <assert.h>
#include <stdlib.h>

#define BLOCK_BYTES (sizeof(AsSpanLanes))
#define BLOCKS (sizeof(AsSpanCopy) / BLOCK_BYTES)
static_assert(sizeof(AsSpanHead) == BLOCK_BYTES && BLOCKS < 32, "a bit for each block");

static uint32_t blocks_of(const uint8_t *packed) {
    uint32_t blocks;
    memcpy(&blocks, packed, sizeof blocks);
    return blocks & ((1U << BLOCKS) - 1);
}

size_t as_packed_bytes(const uint8_t *packed) {
    return sizeof(uint32_t) + BLOCK_BYTES * (size_t)__builtin_popcount(blocks_of(packed));
}

static bool is_zero(const uint8_t *block) {
    uint64_t words[AS_TEXELS_PER_SPAN / 2], any = 0;
    memcpy(words, block, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        any |= words[i];
    }
    return any == 0;
}

size_t as_pack_span(const AsSpanCopy *copy, uint8_t *packed) {
    uint32_t blocks = 0;
    size_t bytes = sizeof blocks;
    for (size_t block = 0; block < BLOCKS; block++) {
        const uint8_t *from = (const uint8_t *)copy + block * BLOCK_BYTES;
        if (!is_zero(from)) {
            memcpy(packed + bytes, from, BLOCK_BYTES);
            blocks |= 1U << block;
            bytes += BLOCK_BYTES;
        }
    }
    memcpy(packed, &blocks, sizeof blocks);
    return bytes;
}

size_t as_unpack_span(const uint8_t *packed, AsSpanCopy *copy) {
    size_t bytes = sizeof(uint32_t);
    memset(copy, 0, sizeof *copy);
    for (uint32_t rest = blocks_of(packed); rest != 0; rest &= rest - 1, bytes += BLOCK_BYTES) {
        memcpy((uint8_t *)copy + (size_t)__builtin_ctz(rest) * BLOCK_BYTES, packed + bytes,
               BLOCK_BYTES);
    }
    return bytes;
}

static bool out_of_memory(AsError *error) {
    return as_fail(error, AS_BAD_INPUT, "out of memory for a copy of the paint");
}

typedef struct Stage {
    uint32_t spans[AS_STAGED_SPANS];
    AsSpanCopy copies[AS_STAGED_SPANS];
} Stage;

// Lists the next chosen spans from `next` on, for the host and for a launch.
static bool list_spans(const AsPaper *paper, const AsDevice *device, const uint8_t *chosen,
                       uint32_t *next, Stage *stage, AsCoating *film, AsError *error) {
    film->span_list = paper->span_list.device;
    for (film->span_count = 0; *next < paper->spans && film->span_count < AS_STAGED_SPANS;
         ++*next) {
        stage->spans[film->span_count] = *next;
        film->span_count += chosen[*next] != 0;
    }
    return as_buffer_write(device, &paper->span_list, 0, film->span_count * sizeof(uint32_t),
                           stage->spans, error);
}

bool as_save_spans(const AsPaper *paper, const AsDevice *device, AsCoating film,
                   const uint8_t *chosen, AsSpanKeeper *keep, void *context, AsError *error) {
    Stage *stage = malloc(sizeof *stage);
    if (!stage) {
        return out_of_memory(error);
    }
    bool done = true;
    for (uint32_t next = 0; done && next < paper->spans;) {
        done = list_spans(paper, device, chosen, &next, stage, &film, error) &&
               as_launch_on_paper(device, AS_PASS_SAVE, &film, error) &&
               as_buffer_read(device, &paper->staging, 0, film.span_count * sizeof(AsSpanCopy),
                              stage->copies, error);
        for (uint32_t i = 0; done && i < film.span_count; i++) {
            done = keep(context, stage->spans[i], &stage->copies[i]) || out_of_memory(error);
        }
    }
    free(stage);
    return done;
}

bool as_load_spans(const AsPaper *paper, const AsDevice *device, AsCoating film,
                   const uint8_t *chosen, AsSpanGiver *give, void *context, AsError *error) {
    Stage *stage = malloc(sizeof *stage);
    if (!stage) {
        return as_fail(error, AS_FAILED, "out of memory while putting paint back");
    }
    bool done = true;
    for (uint32_t next = 0; done && next < paper->spans;) {
        done = list_spans(paper, device, chosen, &next, stage, &film, error);
        const uint32_t given = done && give ? film.span_count : 0;
        for (uint32_t i = 0; i < given; i++) {
            give(context, stage->spans[i], &stage->copies[i]);
        }
        done = done &&
               as_buffer_write(device, &paper->staging, 0, given * sizeof(AsSpanCopy),
                               stage->copies, error) &&
               as_launch_on_paper(device, give ? AS_PASS_LOAD : AS_PASS_BLANK, &film, error) &&
               as_device_wait(device, error);
    }
    free(stage);
    return done;
}

bool as_read_texels(const AsPaper *paper, const AsDevice *device, AsCoating film, size_t first,
                    size_t end, AsReadingVisitor *visit, void *context, AsError *error) {
    const size_t room = paper->staging.bytes / sizeof(AsTexelReading) - AS_TEXELS_PER_SPAN;
    const size_t piece = room - room % AS_TEXELS_PER_SPAN;
    AsTexelReading *readings = malloc(paper->staging.bytes);
    bool done = readings || as_fail(error, AS_FAILED, "out of memory while reading the paint");
    for (; done && first < end; first += piece) {
        const size_t count = end - first < piece ? end - first : piece;
        const size_t skipped = first % AS_TEXELS_PER_SPAN;
        film.first_span = (uint32_t)(first / AS_TEXELS_PER_SPAN);
        film.span_count =
            (uint32_t)((skipped + count + AS_TEXELS_PER_SPAN - 1) / AS_TEXELS_PER_SPAN);
        done = as_launch_on_paper(device, AS_PASS_READ, &film, error) &&
               as_buffer_read(device, &paper->staging, skipped * sizeof *readings,
                              count * sizeof *readings, readings, error);
        if (done) {
            visit(context, readings, count);
        }
    }
    free(readings);
    return done;
}
