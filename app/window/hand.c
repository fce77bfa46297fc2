#include "app/window/hand.h"

#include "sim/base/color.h"
#include "sim/base/error.h"
#include "sim/base/vector.h"

static const double reach_per_notch = 1.12;
static const double least_reach = 0.25;
static const double most_reach = 4;
static const double pixels_per_pick = 3;
static const double steepest_step = 0.99; // the cosine to the line of sight; steeper is an edge

void hand_init(Hand *hand, AsColor color) {
    *hand = (Hand){.tool = {.color = color, .cap = CAP_STANDARD}, .reach = 1};
}

double hand_distance(const Hand *hand) {
    return hand->reach * cap_usual_distance(hand->tool.cap);
}

static AsVector nozzle_position(const Hand *hand) {
    return as_vector_mix(hand->aim.point, 1, hand->aim.approach, hand_distance(hand));
}

static AsVector nozzle_direction(const Hand *hand) {
    return as_vector_sub((AsVector){0, 0, 0}, hand->aim.approach);
}

static void take_sample(Hand *hand, bool jumps) {
    if (hand->pressed && hand->aim.hit) {
        hand->undone_strokes = 0;
        stroke_queue_spray(&hand->queue, (StrokeSample){.position = nozzle_position(hand),
                                                        .direction = nozzle_direction(hand),
                                                        .spot = hand->aim.point,
                                                        .tool = hand->tool,
                                                        .jumps = jumps});
    } else {
        stroke_queue_release(&hand->queue);
    }
}

// Past a part's outline, the aim drops to whatever lies behind.
static bool crosses_outline(AsPick from, AsPick to, AsVector eye) {
    const AsVector none = {0, 0, 0};
    const AsVector step = as_vector_unit(as_vector_sub(to.point, from.point), none);
    const AsVector sight = as_vector_unit(as_vector_sub(to.point, eye), none);
    return (from.on_part || to.on_part) && fabs(as_vector_dot(step, sight)) > steepest_step;
}

static void move_aim(Hand *hand, AsPick aim, AsVector eye) {
    const bool jumps = hand->aim.hit && crosses_outline(hand->aim, aim, eye);
    hand->aim = aim;
    // Near the horizon the wall is farther off than a path may go.
    hand->aim.hit = aim.hit && as_vector_length(aim.point) < MAX_COORDINATE / 2;
    take_sample(hand, jumps);
}

bool hand_aim(Hand *hand, const AsRun *run, double x, double y, AsError *error) {
    // A straight line on the picture is one on the wall too.
    const bool may_curve = hand->pressed && run->scene->def.part_count > 0;
    const double steps = may_curve ? ceil(hypot(x - hand->x, y - hand->y) / pixels_per_pick) : 1;
    const int count = (int)fmin(fmax(steps, 1), AS_MAX_PICKS);
    const AsPickLine line = {
        x, y, (x - hand->x) / count, (y - hand->y) / count, count, hand_distance(hand)};
    AsPick picks[AS_MAX_PICKS];
    if (!as_renderer_pick(run->view.renderer, &run->view.camera, &line, picks, error)) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        move_aim(hand, picks[i], run->view.camera.position);
    }
    hand->x = x;
    hand->y = y;
    return true;
}

void hand_aim_at_nothing(Hand *hand) {
    hand->aim = (AsPick){0};
    take_sample(hand, false);
}

void hand_press(Hand *hand, bool pressed) {
    hand->pressed = pressed;
    take_sample(hand, false);
}

void hand_take(Hand *hand, Tool tool) {
    hand->tool = tool;
    take_sample(hand, false);
}

void hand_take_color(Hand *hand, AsColor color) {
    hand->tool.color = color;
    take_sample(hand, false);
}

void hand_move_back(Hand *hand, double notches) {
    hand->reach = fmin(fmax(hand->reach * pow(reach_per_notch, notches), least_reach), most_reach);
    take_sample(hand, false);
}

void hand_drop_stroke(Hand *hand) {
    hand->pressed = false;
    stroke_queue_forget(&hand->queue);
}

// An edit of the scene may renumber the cans in the middle of a stroke.
static int stroke_can(const Hand *hand, const LiveScene *live) {
    int can = live->scene.def.can_count - 1;
    while (can > AS_NO_CAN && live->cans[can].serial != hand->stroke_serial) {
        can--;
    }
    return can;
}

void hand_show(const Hand *hand, const AsRun *run, AsViewStyle *style) {
    const bool aims = hand->aim.hit && run->scene->def.model == AS_MODEL_SPRAY;
    const int can = stroke_can(hand, &run->live);
    style->ring = (AsRing){.shown = aims,
                           .center = hand->aim.point,
                           .normal = hand->aim.normal,
                           .radius = tool_line_width(hand->tool, hand_distance(hand)) / 2,
                           .color = hand->tool.color};
    style->hand = (AsHand){.shown = aims && hand->pressed && can != AS_NO_CAN,
                           .can = can,
                           .position = nozzle_position(hand),
                           .direction = nozzle_direction(hand)};
}

static void remember_color(Hand *hand, AsColor color) {
    int at = 0;
    while (at < hand->recent_count && !as_color_same(color, hand->recent_colors[at])) {
        at++;
    }
    hand->recent_count += at == hand->recent_count && at < RECENT_COLORS;
    for (at = at < RECENT_COLORS ? at : RECENT_COLORS - 1; at > 0; at--) {
        hand->recent_colors[at] = hand->recent_colors[at - 1];
    }
    hand->recent_colors[0] = color;
}

static bool begin_stroke(Hand *hand, const StrokeRows *stroke, AsRun *run, Take *take,
                         AsError *error) {
    const int revision = run->live.revision;
    const int can = rack_take(&hand->rack, run, stroke->tool, &stroke->rows[0], error);
    if (run->live.revision != revision) {
        take_follow_cans(take);
    }
    if (can == AS_NO_CAN || !as_sim_begin_stroke(run->sim, can, error)) {
        return false;
    }
    take_begin_stroke(take, can);
    hand->stroke_serial = run->live.cans[can].serial;
    remember_color(hand, stroke->tool.color);
    return true;
}

static bool spray(Hand *hand, const StrokeRows *stroke, AsRun *run, Take *take, AsError *error) {
    if (stroke->begins && !begin_stroke(hand, stroke, run, take, error)) {
        return false;
    }
    const int can = stroke_can(hand, &run->live);
    if (!as_sim_steer(run->sim, can, stroke->rows, stroke->count, error)) {
        return false;
    }
    take_add_rows(take, stroke->rows, stroke->count);
    return true;
}

bool hand_steer(Hand *hand, AsRun *run, Take *take, int frames_due, AsError *error) {
    StrokeRows stroke;
    if (stroke_queue_take(&hand->queue, as_sim_info(run->sim).frame, frames_due, &stroke) &&
        !spray(hand, &stroke, run, take, error)) {
        hand_drop_stroke(hand);
        return false;
    }
    return true;
}

bool hand_undo(Hand *hand, AsRun *run, Take *take, AsError *error) {
    hand_press(hand, false);
    if (stroke_queue_take_back(&hand->queue)) {
        return true;
    }
    if (as_sim_undoable_strokes(run->sim) == 0) {
        return as_fail(error, AS_BAD_INPUT, "There is no stroke to undo");
    }
    if (!as_sim_undo_stroke(run->sim, error)) {
        return false;
    }
    stroke_queue_cut_short(&hand->queue);
    take_undo_stroke(take);
    hand->undone_strokes++;
    return true;
}

// The strokes that were sprayed came before those that only waited in the queue.
bool hand_redo(Hand *hand, AsRun *run, Take *take, AsError *error) {
    hand_press(hand, false);
    if (hand->undone_strokes == 0 || as_sim_redoable_strokes(run->sim) == 0) {
        return stroke_queue_put_back(&hand->queue) ||
               as_fail(error, AS_BAD_INPUT, "There is no stroke to redo");
    }
    if (!as_sim_redo_stroke(run->sim, error)) {
        return false;
    }
    take_redo_stroke(take);
    hand->undone_strokes--;
    return true;
}
