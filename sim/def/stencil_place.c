#include "sim/def/stencil_place.h"

#include "sim/base/vector.h"

AsStencilPlace as_stencil_place(const AsPaperDef *paper) {
    const double aspect = (double)paper->stencil.width / paper->stencil.height;
    double width = paper->stencil_size[0];
    const double height = paper->stencil_size[1];
    if (width == AS_AUTO) {
        width = height == AS_AUTO ? fmin(paper->width, paper->height * aspect) : height * aspect;
    }
    const double angle = paper->stencil_angle_deg * AS_PI / 180;
    return (AsStencilPlace){{paper->stencil_center[0], paper->stencil_center[1]},
                            {width, height == AS_AUTO ? width / aspect : height},
                            cos(angle),
                            sin(angle)};
}

bool as_point_on_stencil(const AsStencilPlace *place, double right, double up, double shares[2]) {
    const double x = right - place->center[0], y = up - place->center[1];
    shares[0] = 0.5 + (place->cosine * x + place->sine * y) / place->size[0];
    shares[1] = 0.5 - (place->cosine * y - place->sine * x) / place->size[1];
    return shares[0] >= 0 && shares[0] < 1 && shares[1] >= 0 && shares[1] < 1;
}
