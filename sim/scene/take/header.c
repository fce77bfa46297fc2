#include "sim/scene/take/header.h"

#include "sim/base/error.h"
#include "sim/io/text.h"

#include <inttypes.h>

#define MOST_FRAMES ((uint64_t)MAX_TIME_S * AS_FRAMES_PER_SECOND)

bool take_header_set(TakeHeader *header, const char *key, const char *text, AsError *error) {
    const struct {
        const char *key;
        uint64_t *value, least, most;
    } fields[] = {{"format", &header->format, 1, TAKE_FORMAT},
                  {"sitting", &header->sitting, 1, INT32_MAX},
                  {"start_frame", &header->start_frame, 0, MOST_FRAMES},
                  {"wait_frames", &header->wait_frames, 0, MOST_FRAMES}};
    for (int i = 0; i < COUNT_OF(fields); i++) {
        uint64_t *value = fields[i].value;
        if (text_same(key, fields[i].key)) {
            const bool is_count = text_to_count(text, value);
            const bool is_newer = is_count && value == &header->format && *value > TAKE_FORMAT;
            return (is_count && *value >= fields[i].least && *value <= fields[i].most) ||
                   as_fail(error, AS_BAD_INPUT,
                           "take.%s: got \"%.80s\", expected a whole number from %" PRIu64
                           " to %" PRIu64 "%s",
                           fields[i].key, text, fields[i].least, fields[i].most,
                           is_newer ? "; this take needs a newer aerosol_sim" : "");
        }
    }
    return as_fail(error, AS_BAD_INPUT,
                   "unknown key \"%.80s\" in [take]; the keys are format, sitting, start_frame, "
                   "wait_frames",
                   key);
}

void take_header_write(TakeHeader header, FILE *stream) {
    (void)fprintf(stream,
                  TAKE_WHOLE_FIRST_LINE "\n\n"
                                        "[" TAKE_SECTION "]\nformat = %d\nsitting = %" PRIu64
                                        "\nstart_frame = %" PRIu64 "\nwait_frames = %" PRIu64 "\n",
                  TAKE_FORMAT, header.sitting, header.start_frame, header.wait_frames);
}

TakeFileName take_config_name(uint64_t sitting) {
    return take_file_name(sitting > 1 ? "sitting" : "config", sitting, ".ini");
}

TakeFileName take_file_name(const char *stem, uint64_t sitting, const char *ending) {
    TakeFileName name = {""};
    text_append(name.text, sizeof name.text, sitting > 1 ? "%s-%" PRIu64 : "%s", stem, sitting);
    text_append(name.text, sizeof name.text, "%s", ending);
    return name;
}
