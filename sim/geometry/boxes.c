// Builds the bounding volume hierarchy: each part's branch by halving its triangles along their
// longest extent, and then the trunk by halving the parts in the same way.
#include "sim/geometry/mesh.h"

#include <stdlib.h>

#define TRIANGLES_PER_TASK 8192
#define SKINS_OF_PADDING 4

typedef struct Centre {
    float at[3];
    uint32_t number; // of a triangle, or of a part
} Centre;

typedef struct Tree {
    Centre *centres;
    const AsTriangle *triangles; // the part's, in their first order
    AsBvhNode *boxes;            // of all parts
    uint32_t first_triangle;
    AsVec3 padding;
} Tree;

static uint32_t leaves_for(uint32_t triangles) {
    return (triangles + AS_LEAF_TRIANGLES - 1) / AS_LEAF_TRIANGLES;
}

static uint32_t boxes_for(uint32_t triangles) {
    return 2 * leaves_for(triangles) - 1;
}

static void include(AsBvhNode *box, AsVec3 low, AsVec3 high) {
    box->low =
        as_vec3(as_min(box->low.x, low.x), as_min(box->low.y, low.y), as_min(box->low.z, low.z));
    box->high = as_vec3(as_max(box->high.x, high.x), as_max(box->high.y, high.y),
                        as_max(box->high.z, high.z));
}

static AsBvhNode empty_box(void) {
    return (AsBvhNode){.low = {INFINITY, INFINITY, INFINITY},
                       .high = {-INFINITY, -INFINITY, -INFINITY}};
}

AsBvhNode as_triangle_bounds(const AsTriangle *triangle) {
    AsVec3 corners[3];
    as_triangle_corners(triangle, corners);
    AsBvhNode box = empty_box();
    for (int k = 0; k < 3; k++) {
        include(&box, corners[k], corners[k]);
    }
    return box;
}

static Centre centre_of(AsBvhNode box, uint32_t number) {
    const AsVec3 middle = as_scale(as_add(box.low, box.high), 0.5f);
    return (Centre){{middle.x, middle.y, middle.z}, number};
}

static int longest_axis(const Centre *centres, uint32_t count) {
    AsBvhNode bounds = empty_box();
    for (const Centre *centre = centres; centre < centres + count; centre++) {
        const AsVec3 at = {centre->at[0], centre->at[1], centre->at[2]};
        include(&bounds, at, at);
    }
    const AsVec3 size = as_sub(bounds.high, bounds.low);
    if (size.x >= size.y && size.x >= size.z) {
        return 0;
    }
    return size.y >= size.z ? 1 : 2;
}

// Quickselect: the lowest along the axis come before `rank`. Pivots are scattered, because the
// regular order of a mesh can defeat any fixed choice.
static void split_at(Centre *centres, int32_t count, int32_t rank, int axis) {
    uint32_t scatter = 1;
    for (int32_t low = 0, high = count - 1; low < high;) {
        scatter = scatter * 1664525U + 1013904223U;
        const float pivot = centres[low + (int32_t)(scatter >> 4) % (high - low + 1)].at[axis];
        int32_t left = low;
        int32_t right = high;
        while (left <= right) {
            while (centres[left].at[axis] < pivot) {
                left++;
            }
            while (centres[right].at[axis] > pivot) {
                right--;
            }
            if (left <= right) {
                const Centre swapped = centres[left];
                centres[left++] = centres[right];
                centres[right--] = swapped;
            }
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): halving 20 million triangles goes 23 deep
static void grow(const Tree *tree, uint32_t at, uint32_t first, uint32_t count) {
    AsBvhNode box = empty_box();
    box.next = at + boxes_for(count);
    Centre *centres = tree->centres + first;
    if (count <= AS_LEAF_TRIANGLES) {
        box.leaf = 8 * (tree->first_triangle + first) + count;
        for (uint32_t i = 0; i < count; i++) {
            const AsBvhNode own = as_triangle_bounds(&tree->triangles[centres[i].number]);
            include(&box, as_sub(own.low, tree->padding), as_add(own.high, tree->padding));
        }
    } else {
        const uint32_t half = leaves_for(count) / 2 * AS_LEAF_TRIANGLES;
        const uint32_t second = at + 1 + boxes_for(half);
        split_at(centres, (int32_t)count, (int32_t)half, longest_axis(centres, count));
#pragma omp task if (count > TRIANGLES_PER_TASK)
        grow(tree, at + 1, first, half);
        grow(tree, second, first + half, count - half);
#pragma omp taskwait
        include(&box, tree->boxes[at + 1].low, tree->boxes[at + 1].high);
        include(&box, tree->boxes[second].low, tree->boxes[second].high);
    }
    tree->boxes[at] = box;
}

// Follows each cycle of the permutation, and so needs no second copy.
static void reorder(AsTriangle *triangles, Centre *centres, uint32_t count) {
    for (uint32_t start = 0; start < count; start++) {
        const AsTriangle first = triangles[start];
        for (uint32_t to = start; centres[to].number != to;) {
            const uint32_t from = centres[to].number;
            triangles[to] = from == start ? first : triangles[from];
            centres[to].number = to;
            to = from;
        }
    }
}

bool as_mesh_add_boxes(const AsMeshWork *work, AsError *error) {
    AsMeshes *meshes = work->meshes;
    AsPart *part = work->part;
    const uint32_t count = as_mesh_triangle_count(work);
    part->first_box = (uint32_t)work->first_box;
    meshes->box_count = work->first_box + boxes_for(count);
    part->end_box = (uint32_t)meshes->box_count;
    meshes->boxes = as_mesh_resize(meshes->boxes, meshes->box_count, sizeof(AsBvhNode));
    Centre *centres = calloc(count, sizeof *centres);
    if (!meshes->boxes || !centres) {
        free(centres);
        return as_mesh_out_of_memory(work, error);
    }

    AsTriangle *triangles = meshes->triangles + work->first_triangle;
    for (uint32_t i = 0; i < count; i++) {
        centres[i] = centre_of(as_triangle_bounds(&triangles[i]), i);
    }
    const float padding = SKINS_OF_PADDING * part->skin;
    const Tree tree = {centres,
                       triangles,
                       meshes->boxes,
                       (uint32_t)work->first_triangle,
                       {padding, padding, padding}};
#pragma omp parallel num_threads(work->threads)
#pragma omp single
    grow(&tree, part->first_box, 0, count);
    reorder(triangles, centres, count);
    free(centres);
    part->low = meshes->boxes[part->first_box].low;
    part->high = meshes->boxes[part->first_box].high;
    return true;
}

// Copies these parts' branches into `joined`, under forks from `at` on. Returns where they end.
// NOLINTNEXTLINE(misc-no-recursion): halving 64 parts goes 6 deep
static uint32_t join(const AsBvhNode *apart, AsPart *parts, Centre *centres, uint32_t count,
                     AsBvhNode *joined, uint32_t at) {
    if (count == 1) {
        AsPart *part = &parts[centres->number];
        const uint32_t first = part->first_box;
        for (uint32_t i = 0; i < part->end_box - first; i++) {
            joined[at + i] = apart[first + i];
            joined[at + i].next += at - first;
        }
        part->first_box = at;
        part->end_box = joined[at].next;
        return part->end_box;
    }
    const uint32_t half = count / 2;
    split_at(centres, (int32_t)count, (int32_t)half, longest_axis(centres, count));
    const uint32_t second = join(apart, parts, centres, half, joined, at + 1);
    const uint32_t end = join(apart, parts, centres + half, count - half, joined, second);
    joined[at] = (AsBvhNode){.low = joined[at + 1].low, .next = end, .high = joined[at + 1].high};
    include(&joined[at], joined[second].low, joined[second].high);
    return end;
}

bool as_mesh_join_boxes(const AsMeshes *apart, const AsBodyWork *body, AsMeshes *meshes) {
    Centre centres[AS_MAX_PARTS] = {0};
    size_t boxes = body->count - 1;
    for (uint32_t i = 0; i < body->count; i++) {
        const AsPart *part = &body->parts[body->members[i]];
        centres[i] = centre_of(apart->boxes[part->first_box], body->members[i]);
        boxes += part->end_box - part->first_box;
    }
    meshes->boxes = calloc(boxes, sizeof *meshes->boxes);
    if (!meshes->boxes) {
        return false;
    }
    meshes->box_count = join(apart->boxes, body->parts, centres, body->count, meshes->boxes, 0);
    return true;
}
