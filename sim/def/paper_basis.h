// Where a paper's definition puts it.
#pragma once

#include "sim/base/vector.h"

AsBasis as_paper_basis(const AsPaperDef *def);            // its middle, right, up and normal
double as_paper_rows(const AsPaperDef *def, int columns); // the height, rounded to whole texels
