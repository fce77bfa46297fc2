#include "app/run/streams.h"

#include "sim/export/csv_writer.h"

static void add_pictures(Streams *streams, uint64_t count) {
    AsError error;
    for (uint64_t i = 0; streams->video && i < count; i++) {
        if (!video_add(streams->video, as_renderer_picture(streams->view->renderer), &error)) {
            streams->video_error = error;
            video_discard(streams->video);
            streams->video = NULL;
        }
    }
}

bool streams_add_frame(Streams *streams, const Result *result, AsError *error) {
    if (streams->hits.stream) {
        if (!csv_write_hits(result, streams->hits.stream, error)) {
            return false;
        }
        (void)output_file_is_sound(&streams->hits);
    }
    add_pictures(streams, streams->filming.pictures_due);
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
    const uint64_t ending = filming_ending(&streams->filming, result->was_interrupted);
    const AsCamera camera =
        filming_camera(&streams->filming, result->frames, streams->view->camera);
    if (ending > 0 && !as_renderer_draw(streams->view->renderer, &camera, error)) {
        return false;
    }
    add_pictures(streams, ending);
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
    filming_free(&streams->filming);
    particle_series_discard(streams->series);
    *streams = (Streams){.view = streams->view};
}
