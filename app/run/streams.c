#include "app/run/streams.h"

#include "sim/export/csv_writer.h"

static void add_picture(Streams *streams) {
    AsError error;
    if (!video_add(streams->video, as_renderer_picture(streams->view->renderer), &error)) {
        streams->video_error = error;
        video_discard(streams->video);
        streams->video = NULL;
    }
}

bool streams_add_frame(Streams *streams, const Result *result, AsError *error) {
    if (streams->hits.stream) {
        if (!csv_write_hits(result, streams->hits.stream, error)) {
            return false;
        }
        (void)output_file_is_sound(&streams->hits);
    }
    if (streams->video) {
        add_picture(streams);
    }
    if (streams->series && !particle_series_add(streams->series, result, &streams->series_error)) {
        particle_series_discard(streams->series);
        streams->series = NULL;
    }
    return !streams->air.is_wanted || last_air_follow(&streams->air, result, error);
}

bool streams_have_failed(const Streams *streams) {
    return streams->hits.error_number != 0 || streams->video_error.status != AS_OK ||
           streams->series_error.status != AS_OK;
}

bool streams_finish_hits(Streams *streams, const Result *result, AsError *error) {
    (void)result;
    return output_file_commit(&streams->hits, error);
}

bool streams_finish_video(Streams *streams, const Result *result, AsError *error) {
    if (result->frames == 0) { // a film needs a picture
        if (!as_renderer_draw(streams->view->renderer, &streams->view->camera, error)) {
            return false;
        }
        add_picture(streams);
    }
    Video *video = streams->video;
    streams->video = NULL;
    *error = streams->video_error;
    return video && video_finish(video, error);
}

bool streams_finish_series(Streams *streams, const Result *result, AsError *error) {
    ParticleSeries *series = streams->series;
    streams->series = NULL;
    *error = streams->series_error;
    return series && particle_series_finish(series, result, error);
}

bool streams_write_air(Streams *streams, const Result *result, FILE *stream, AsError *error) {
    return last_air_write(&streams->air, result, stream, error);
}

void streams_discard(Streams *streams) {
    last_air_destroy(&streams->air);
    output_file_discard(&streams->hits);
    video_discard(streams->video);
    particle_series_discard(streams->series);
    *streams = (Streams){.view = streams->view};
}
