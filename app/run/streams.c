#include "app/run/streams.h"

#include "sim/export/csv_writer.h"

static void add_picture(Streams *streams, const Run *run) {
    AsError error;
    if (!video_add(streams->video, as_renderer_picture(run->renderer), &error)) {
        streams->video_error = error;
        video_discard(streams->video);
        streams->video = NULL;
    }
}

bool streams_add_frame(Streams *streams, Run *run, AsError *error) {
    if (streams->hits.stream) {
        if (!csv_write_hits(run, streams->hits.stream, error)) {
            return false;
        }
        (void)output_file_is_sound(&streams->hits);
    }
    if (streams->video) {
        add_picture(streams, run);
    }
    if (streams->series && !particle_series_add(streams->series, run, &streams->series_error)) {
        particle_series_discard(streams->series);
        streams->series = NULL;
    }
    return true;
}

bool streams_have_failed(const Streams *streams) {
    return streams->hits.error_number != 0 || streams->video_error.status != AS_OK ||
           streams->series_error.status != AS_OK;
}

bool streams_finish_hits(Run *run, AsError *error) {
    return output_file_commit(&run->def.streams->hits, error);
}

bool streams_finish_video(Run *run, AsError *error) {
    Streams *streams = run->def.streams;
    if (run->frames == 0) { // a film needs a picture
        if (!as_renderer_draw(run->renderer, &run->camera, error)) {
            return false;
        }
        add_picture(streams, run);
    }
    Video *video = streams->video;
    streams->video = NULL;
    *error = streams->video_error;
    return video && video_finish(video, error);
}

bool streams_finish_series(Run *run, AsError *error) {
    Streams *streams = run->def.streams;
    ParticleSeries *series = streams->series;
    streams->series = NULL;
    *error = streams->series_error;
    return series && particle_series_finish(series, run, error);
}

void streams_discard(Streams *streams) {
    output_file_discard(&streams->hits);
    video_discard(streams->video);
    particle_series_discard(streams->series);
    *streams = (Streams){0};
}
