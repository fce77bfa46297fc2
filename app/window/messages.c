#include "app/window/messages.h"

#include "render/annotate/overlay.h"
#include "sim/measure/frame_times.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const double least_notice_s = 3;
static const double reading_s_per_byte = 0.04;
static const AsColor alarm_red = {255, 110, 100};

void messages_print_warnings(const Warnings *warnings, int first) {
    for (int i = first; i < warnings->count; i++) {
        (void)fprintf(stderr, "aerosol_sim: warning: %s\n", warnings->messages[i]);
    }
}

void messages_tell(Messages *messages, const char *notice) {
    (void)snprintf(messages->notice, sizeof messages->notice, "%s", notice);
    messages->notice_until_s =
        monotonic_seconds() + least_notice_s + reading_s_per_byte * (double)strlen(notice);
    messages->changed = true;
}

void messages_report(Messages *messages, const char *format, ...) {
    char notice[MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(notice, sizeof notice, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "aerosol_sim: %s\n", notice);
    messages_tell(messages, notice);
}

bool messages_confirm(Messages *messages, const char *question) {
    const bool is_showing = strcmp(messages->notice, question) == 0;
    messages_tell(messages, is_showing ? "" : question);
    return is_showing;
}

void messages_set_fault(Messages *messages, FaultKind kind, const char *outcome,
                        const char *cause) {
    char fault[MAX_MESSAGE_BYTES];
    (void)snprintf(fault, sizeof fault, "%s: %s", outcome, cause);
    if (strcmp(fault, messages->faults[kind]) != 0) {
        (void)fprintf(stderr, "aerosol_sim: %s\n", fault);
        memcpy(messages->faults[kind], fault, sizeof fault);
        messages_tell(messages, "");
    }
}

void messages_clear_fault(Messages *messages, FaultKind kind) {
    *messages->faults[kind] = '\0';
    messages->changed = true;
}

bool messages_update(Messages *messages) {
    if (*messages->notice && monotonic_seconds() >= messages->notice_until_s) {
        messages_tell(messages, "");
    }
    const bool changed = messages->changed;
    messages->changed = false;
    return changed;
}

// Copies as many words as fit into `line`, and returns the rest.
static const char *take_line(const char *text, int columns, char line[MAX_MESSAGE_BYTES]) {
    const char *end = text;
    const char *last_space = NULL;
    for (int column = 0; *end && column < columns; column++) {
        end = as_text_next(end);
        last_space = *end == ' ' ? end : last_space;
    }
    end = *end && last_space ? last_space : end;
    (void)snprintf(line, MAX_MESSAGE_BYTES, "%.*s", (int)(end - text), text);
    return end + strspn(end, " ");
}

// Returns where the next one up may end.
static int draw_message(AsPicture picture, const AsFont *font, int bottom, AsColor color,
                        const char *text) {
    if (!*text) {
        return bottom;
    }
    const int margin = font->glyph_width;
    const int columns = picture.width > 7 * margin ? picture.width / margin - 6 : 1;
    char line[MAX_MESSAGE_BYTES];
    int width = 0;
    int height = 0;
    for (const char *rest = text; *rest; height += font->glyph_height) {
        rest = take_line(rest, columns, line);
        width = as_text_width(font, line) > width ? as_text_width(font, line) : width;
    }
    const int left = (picture.width - width) / 2;
    const int top = bottom - height - 2 * margin;
    as_draw_panel(picture, left - 2 * margin, top, width + 4 * margin, height + 2 * margin);
    as_draw_box(picture, left - 2 * margin, top, margin / 2, height + 2 * margin, color);
    for (int y = top + margin; *text; y += font->glyph_height) {
        text = take_line(text, columns, line);
        as_draw_text(picture, font, left, y, color, line);
    }
    return top - margin;
}

void messages_draw(const Messages *messages, const char *question, const char *hint,
                   AsPicture picture, const AsFont *font, int bottom) {
    int next = draw_message(picture, font, bottom, overlay_bright, question);
    next = draw_message(picture, font, next, overlay_amber, messages->notice);
    for (FaultKind kind = 0; kind < FAULT_KINDS; kind++) {
        next = draw_message(picture, font, next, alarm_red, messages->faults[kind]);
    }
    if (next == bottom) {
        draw_message(picture, font, bottom, overlay_bright, hint);
    }
}
