// What is in the hand: a colour and a cap, and how far its flow and cone are from the cap's own.
#pragma once

#include "sim/scene/cap.h"

typedef enum Dial {
    DIAL_FLOW,
    DIAL_CONE,
    DIALS
} Dial;

typedef struct Tool {
    AsColor color;
    Cap cap;
    int steps[DIALS];
} Tool;

typedef struct DialRange {
    int least, most; // steps
    double per_doubling;
} DialRange;

extern const DialRange dial_ranges[DIALS];

typedef struct DialText {
    char text[20];
} DialText;

bool same_tool(Tool a, Tool b);
Tool tool_dialled(Tool tool, Dial dial, int steps);
void tool_apply(Tool tool, AsCanDef *can);
DialText tool_dial_text(Tool tool, Dial dial); // with its unit
double tool_line_width(Tool tool, double distance);
