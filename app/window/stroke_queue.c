#include "app/window/stroke_queue.h"

#include "sim/base/vector.h"

#include <string.h>

static void push(StrokeQueue *queue, StrokeSample sample) {
    queue->samples[queue->count++] = queue->newest = sample;
    queue->undone = 0;
}

static void drop(StrokeQueue *queue, int count) {
    queue->count -= count;
    memmove(queue->samples, queue->samples + count,
            (size_t)(queue->count + queue->undone) * sizeof *queue->samples);
}

void stroke_queue_spray(StrokeQueue *queue, StrokeSample sample) {
    const StrokeSample *newest = &queue->newest;
    if (!same_tool(sample.tool, newest->tool)) {
        stroke_queue_release(queue);
    }
    const bool is_news =
        !newest->trigger || as_vector_length(as_vector_sub(sample.position, newest->position)) > 0;
    if (is_news && queue->count < STROKE_QUEUE_SIZE - 1) { // a release always has room
        sample.trigger = true;
        push(queue, sample);
    }
}

void stroke_queue_release(StrokeQueue *queue) {
    if (queue->newest.trigger) {
        StrokeSample sample = queue->newest;
        sample.trigger = sample.jumps = false;
        push(queue, sample);
    }
}

void stroke_queue_cut_short(StrokeQueue *queue) {
    drop(queue, queue->count);
    queue->newest.trigger = queue->reached.trigger = false;
}

void stroke_queue_forget(StrokeQueue *queue) {
    queue->undone = 0;
    stroke_queue_cut_short(queue);
}

bool stroke_queue_take_back(StrokeQueue *queue) {
    for (int i = queue->count - 1; i >= 0; i--) {
        const StrokeSample *before = i > 0 ? &queue->samples[i - 1] : &queue->reached;
        if (!before->trigger) {
            queue->newest = *before;
            queue->undone += queue->count - i;
            queue->count = i;
            return true;
        }
    }
    return false;
}

bool stroke_queue_put_back(StrokeQueue *queue) {
    if (queue->undone == 0) {
        return false;
    }
    do {
        queue->newest = queue->samples[queue->count++];
        queue->undone--;
    } while (queue->newest.trigger);
    return true;
}

static void add_row(StrokeRows *rows, double time_s, const StrokeSample *sample) {
    rows->rows[rows->count++] =
        (AsPathRow){time_s, sample->position, sample->direction, sample->trigger};
}

bool stroke_queue_take(StrokeQueue *queue, uint64_t frame, int frames_due, StrokeRows *rows) {
    const double start_s = (double)frame / AS_FRAMES_PER_SECOND;
    const double end_s = (double)(frame + 1) / AS_FRAMES_PER_SECOND;
    StrokeSample *reached = &queue->reached;
    rows->count = 0;
    rows->begins = !reached->trigger;
    if (rows->begins) {
        if (queue->count == 0) {
            return false;
        }
        *reached = queue->samples[0];
        drop(queue, 1);
        add_row(rows, start_s, reached);
    }
    rows->tool = reached->tool;

    const int share = (queue->count + frames_due - 1) / frames_due;
    double travelled[MAX_FRAME_ROWS];
    double length = 0;
    int taken = 0;
    for (; taken < share && taken < MAX_FRAME_ROWS - 2 && reached->trigger; taken++) {
        const StrokeSample *sample = &queue->samples[taken];
        length += sample->jumps ? 0 : as_vector_length(as_vector_sub(sample->spot, reached->spot));
        travelled[taken] = length;
        *reached = *sample;
    }
    for (int i = 0; i < taken; i++) {
        const StrokeSample *sample = &queue->samples[i];
        if (travelled[i] < length || sample->jumps || (i + 1 < taken && sample[1].jumps)) {
            const double elapsed_s = length > 0 ? (end_s - start_s) * travelled[i] / length : 0;
            add_row(rows, fmin(start_s + elapsed_s, end_s), sample);
        }
    }
    add_row(rows, end_s, reached);
    drop(queue, taken);
    return true;
}
