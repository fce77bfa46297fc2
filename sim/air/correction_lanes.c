#include "sim/air/correction_lanes.h"

typedef float Floats4 __attribute__((vector_size(16), may_alias));
typedef uint32_t Words4 __attribute__((vector_size(16), may_alias));

AS_INLINE void weigh_lane(const AsAirBox *box, const AsVec3Lanes *points, const AsGapLanes *gaps,
                          AsCorrectionLanes *solved, int lane) {
    const AsBoxCube cube = as_cube_at(box, as_get_vec3(points, lane), as_get_gap(gaps, lane));
    float total = 0.0f;
    AS_UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        solved->weights[corner][lane] = as_corner_weight(cube, corner);
        total += solved->weights[corner][lane];
    }
    solved->first_node[lane] = cube.first;
    solved->total[lane] = total;
}

// The sums of as_correction_at, with a node's four words as one vector.
AS_INLINE void sum_nodes(const AsAirNode *nodes, AsCorrectionLanes *solved, int lane) {
    const Words4 *first = (const Words4 *)nodes + solved->first_node[lane];
    Floats4 sum = {0}, stir = {0};
    AS_UNROLLED
    for (int corner = 0; corner < 8; corner++) {
        const Words4 node = first[as_corner_offset(corner)];
        sum +=
            solved->weights[corner][lane] * (Floats4)(node & (Words4){~0U, ~0U, ~0U, 0xffff0000U});
        stir += solved->weights[corner][lane] * (Floats4)((node & (Words4){0, 0, 0, ~0U}) << 16);
    }
    ((Floats4 *)solved->sums)[lane] = sum;
    solved->stir[lane] = stir[3];
}

void AS_FOR_SIMD(as_find_corrections)(const AsAirBox *restrict box, const AsAirNode *nodes,
                                      const AsVec3Lanes *restrict points,
                                      const AsGapLanes *restrict gaps,
                                      AsCorrectionLanes *restrict solved, int padded) {
    if (box) {
        const AsAirBox own = *box; // so that no store can change it
#pragma omp simd
        for (int lane = 0; lane < padded; lane++) {
            weigh_lane(&own, points, gaps, solved, lane);
        }
    }
    for (int lane = 0; lane < padded; lane++) {
        if (box && solved->first_node[lane] != AS_NOWHERE) {
            sum_nodes(nodes, solved, lane);
        } else {
            ((Floats4 *)solved->sums)[lane] = (Floats4){0.0f, 0.0f, 0.0f, 1.0f};
            solved->stir[lane] = 0.0f;
            solved->total[lane] = 1.0f;
        }
    }
}
