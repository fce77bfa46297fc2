// The patterns of whole sprays in the float64 reference, as tests/data/spray_cases.csv holds them.
#pragma once

#include "tests/reference/model.h"
#include "tests/support/pattern.h"

// What the can leaves on a paper of 1 m within a second of flight. `refinement` is ref_fly's.
Pattern ref_pattern(const RefScene *scene, double refinement, size_t parcels);
