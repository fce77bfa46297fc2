#include "app/window/tools/tool.h"

#include "sim/base/color.h"

#include <math.h>
#include <stdio.h>

const DialRange dial_ranges[DIALS] = {[DIAL_FLOW] = {-12, 6, 3}, [DIAL_CONE] = {-6, 5, 4}};

bool same_tool(Tool a, Tool b) {
    return as_color_same(a.color, b.color) && a.cap == b.cap &&
           a.steps[DIAL_FLOW] == b.steps[DIAL_FLOW] && a.steps[DIAL_CONE] == b.steps[DIAL_CONE];
}

Tool tool_dialled(Tool tool, Dial dial, int steps) {
    tool.steps[dial] = (int)fmin(fmax(steps, dial_ranges[dial].least), dial_ranges[dial].most);
    return tool;
}

static double factor_of(Tool tool, Dial dial) {
    return exp2(tool.steps[dial] / dial_ranges[dial].per_doubling);
}

// So that the figure in the toolbar is the very one that sprays.
static double to_two_digits(double value) {
    const double scale = pow(10, 1 - floor(log10(value)));
    return round(value * scale) / scale;
}

void tool_apply(Tool tool, AsCanDef *can) {
    cap_apply(tool.cap, can);
    can->color = tool.color;
    can->flow_g_s = to_two_digits(can->flow_g_s * factor_of(tool, DIAL_FLOW));
    can->cone_deg = to_two_digits(can->cone_deg * factor_of(tool, DIAL_CONE));
}

DialText tool_dial_text(Tool tool, Dial dial) {
    AsCanDef can = {0};
    tool_apply(tool, &can);
    DialText shown;
    (void)snprintf(shown.text, sizeof shown.text, "%g%s",
                   dial == DIAL_FLOW ? can.flow_g_s : can.cone_deg,
                   dial == DIAL_FLOW ? " g/s" : "°");
    return shown;
}

// The jet's own width adds to the cone's, and more paint shows further out. Fitted to simulated
// lines of each cap, with a third to twice its cone, and an eighth to four times its flow.
double tool_line_width(Tool tool, double distance) {
    return cap_line_width(tool.cap, distance) * hypot(1, factor_of(tool, DIAL_CONE)) / sqrt(2) *
           pow(factor_of(tool, DIAL_FLOW), 0.23);
}
