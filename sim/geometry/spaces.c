// Every wall starts as a space of its own. A space then joins the one that most of its rays end in,
// unless hardly any leave it. The smallest go first, so that a large space is judged only once it
// is whole, and one stray ray cannot open a solid.
#include "sim/geometry/spaces.h"

#include "sim/geometry/sets.h"
#include "sim/geometry/view.h"

// Of a space's walls. Less paint gets through a smaller opening than would make a film.
#define LEAST_OPENING 0.002

typedef struct Space {
    double weight;      // of the rays from it
    double seen;        // from the space that is choosing; 0 at other times
    uint32_t first_ray; // of a chain of those that may leave it
    uint32_t last_ray;
} Space;

typedef struct Spaces {
    const AsRay *rays;
    uint32_t *next_rays;
    uint32_t *parents;
    Space *at;
} Spaces;

// Adds a chain of rays to a space's own.
static void append(const Spaces *spaces, Space *space, uint32_t first, uint32_t last) {
    *(space->first_ray == AS_NOWHERE ? &space->first_ray : &spaces->next_rays[space->last_ray]) =
        first;
    space->last_ray = last;
    spaces->next_rays[last] = AS_NOWHERE;
}

// The space to join, or AS_NOWHERE. Forgets the rays that stay inside.
static uint32_t choose(const Spaces *spaces, uint32_t number) {
    Space *space = &spaces->at[number];
    uint32_t best = AS_NOWHERE;
    double leaving = 0;
    uint32_t next = space->first_ray;
    space->first_ray = AS_NOWHERE;
    while (next != AS_NOWHERE) {
        const uint32_t ray = next;
        next = spaces->next_rays[ray];
        const uint32_t to = as_set_of(spaces->parents, spaces->rays[ray].to);
        if (to != number) {
            append(spaces, space, ray, ray);
            leaving += spaces->rays[ray].weight;
            spaces->at[to].seen += spaces->rays[ray].weight;
            best = best == AS_NOWHERE || spaces->at[to].seen > spaces->at[best].seen ? to : best;
        }
    }
    for (uint32_t ray = space->first_ray; ray != AS_NOWHERE; ray = spaces->next_rays[ray]) {
        spaces->at[as_set_of(spaces->parents, spaces->rays[ray].to)].seen = 0;
    }
    return leaving > LEAST_OPENING * space->weight ? best : AS_NOWHERE;
}

// Gives each space up to that weight a turn, and says whether any has joined another.
static bool join_some(const Spaces *spaces, uint32_t count, double most_weight) {
    bool has_joined = false;
    for (uint32_t number = AS_OPEN_AIR + 1; number < count; number++) {
        const Space *space = &spaces->at[number];
        const bool has_turn = spaces->parents[number] == number && space->weight <= most_weight;
        const uint32_t chosen = has_turn ? choose(spaces, number) : AS_NOWHERE;
        if (chosen != AS_NOWHERE) {
            spaces->parents[number] = chosen;
            spaces->at[chosen].weight += space->weight;
            append(spaces, &spaces->at[chosen], space->first_ray, space->last_ray);
            has_joined = true;
        }
    }
    return has_joined;
}

static void join_all(const Spaces *spaces, uint32_t wall_count, uint32_t ray_count) {
    for (uint32_t wall = 0; wall < wall_count; wall++) {
        spaces->at[wall].first_ray = AS_NOWHERE;
    }
    double total = 0;
    for (uint32_t ray = 0; ray < ray_count; ray++) {
        Space *space = &spaces->at[spaces->rays[ray].from];
        append(spaces, space, ray, ray);
        space->weight += spaces->rays[ray].weight;
        total += spaces->rays[ray].weight;
    }
    for (int power = -30; join_some(spaces, wall_count, ldexp(total, power)) || power < 0;) {
        power++;
    }
}

bool *as_find_open_walls(uint32_t wall_count, const AsRay *rays, uint32_t ray_count) {
    const Spaces spaces = {rays, calloc(ray_count, sizeof(uint32_t)), as_sets_create(wall_count),
                           calloc(wall_count, sizeof(Space))};
    bool *is_open =
        spaces.next_rays && spaces.parents && spaces.at ? calloc(wall_count, sizeof(bool)) : NULL;
    if (is_open) {
        join_all(&spaces, wall_count, ray_count);
        for (uint32_t wall = 0; wall < wall_count; wall++) {
            is_open[wall] = as_set_of(spaces.parents, wall) == AS_OPEN_AIR;
        }
    }
    free(spaces.next_rays);
    free(spaces.parents);
    free(spaces.at);
    return is_open;
}
