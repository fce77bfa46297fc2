#include "app/run/output_kinds.h"

#include "app/report/report.h"
#include "app/report/thickness_picture.h"
#include "render/encode/png_writer.h"
#include "sim/export/csv_writer.h"
#include "sim/export/part_meshes.h"
#include "sim/export/particle_vtp.h"
#include "sim/export/readings_table.h"
#include "sim/export/stats_writer.h"
#include "sim/export/thickness_arrays.h"

static bool write_painting(const Result *result, FILE *stream, AsError *error) {
    return write_paper_png(result->sim, stream, error);
}

// clang-format off
const OutputKind output_kinds[MAX_OUTPUT_KINDS] = {
    {"stats", "FILE", "write statistics as JSON; - is standard output",
     {{".json", .write = write_stats_json}}, .is_last = true},
    {"paper", "FILE.png", "write the painting, a pixel a texel",
     {{".png", .write = write_painting}}, .need = NEEDS_PAPER},
    {"thickness", "FILE.csv", "write the dry film in um; also .npy, .vti, .png",
     {{".csv", .write = csv_write_thickness}, {".npy", .write = write_thickness_npy},
      {".vti", .write = write_thickness_vti}, {".png", .write = write_thickness_png}},
     .need = NEEDS_PAPER},
    {"part-thickness", "FILE", "write the film on the parts, as .vtp or .ply",
     {{".vtp", .write = write_parts_vtp}, {".ply", .write = write_parts_ply}}, .need = NEEDS_PARTS},
    {"readings", "FILE.csv", "write the gauge's readings, a row each",
     {{".csv", .write = write_readings_csv}}, .need = NEEDS_FILM},
    {"particles", "FILE.csv", "write those in the air; also .vtp, or a .pvd series",
     {{".csv", .write = csv_write_particles}, {".vtp", .write = write_particles_vtp},
      {".pvd", .finish = streams_finish_series}}, .need = NEEDS_NOTHING},
    {"hits", "FILE.csv", "write every impact",
     {{".csv", .finish = streams_finish_hits}}, .need = NEEDS_NOTHING},
    {"air", "FILE.vti", "write the air's velocity as it was at the last spray",
     {{".vti", .recall = streams_write_air}}, .need = NEEDS_SPRAY},
    {"screenshot", "FILE.png", "write the last frame as it is shown",
     {{".png", .draw = view_write_screenshot}}, .need = NEEDS_VIEW},
    {"video", "FILE", "film the run as .mp4, .webm or .gif; needs ffmpeg",
     {{".mp4", .finish = streams_finish_video}, {".webm", .finish = streams_finish_video},
      {".gif", .finish = streams_finish_video}}, .need = NEEDS_VIEW},
    {"report", "FILE.html", "write the results as one page",
     {{".html", .write = write_report}}, .is_last = true},
};
// clang-format on

int output_kind_find(const char *name) {
    int kind = 0;
    while (output_kinds[kind].name && !text_same(name, output_kinds[kind].name)) {
        kind++;
    }
    return kind;
}

const char *output_extension(const char *file) {
    const char *dot = strrchr(file, '.');
    return dot ? dot : "";
}

const OutputFormat *output_format(int kind, const char *file) {
    for (const OutputFormat *format = output_kinds[kind].formats; format->extension; format++) {
        if (text_same(output_extension(file), format->extension)) {
            return format;
        }
    }
    return output_kinds[kind].formats;
}

const char *outputs_file(const Outputs *outputs, const char *kind) {
    return outputs->files[output_kind_find(kind)];
}

const char *outputs_series(const Outputs *outputs) {
    const char *file = outputs_file(outputs, "particles");
    return file && text_same(output_extension(file), ".pvd") ? file : NULL;
}
