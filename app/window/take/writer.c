#include "app/window/take/writer.h"

#include "app/window/take/store.h"
#include "sim/base/error.h"
#include "sim/io/file_place.h"
#include "sim/io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/queue.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Job {
    TakeFile file;
    TakePainting painting; // if the file is the cache
    STAILQ_ENTRY(Job) link;
} Job;

struct TakeWriter {
    char folder[PATH_MAX];
    int descriptor; // of the folder, which the user may rename meanwhile
    StoredTake stored;
    bool is_stored, has_thread, is_open;
    pthread_t thread;
    STAILQ_HEAD(, Job) held;
    Inventory inventory; // the thread's, once that runs

    pthread_mutex_t lock;    // over what follows
    pthread_cond_t has_news; // for either side
    STAILQ_HEAD(, Job) jobs; // the first stays until it is done
    bool is_closing;
    AsError error; // the first
};

static void free_data(const TakeFile *file) {
    if (!file->is_lent) {
        free(file->data);
    }
}

// Takes the descriptor. Returns 0 or the cause of the failure.
static int write_data(int descriptor, const TakeFile *file) {
    FILE *stream = file_stream_of(descriptor, "w");
    if (!stream) {
        return errno;
    }
    (void)setvbuf(stream, NULL, file->print ? _IOFBF : _IONBF, 0); // a frame's rows in one write
    errno = EIO;
    const bool ok = ftruncate(descriptor, file->offset) == 0 &&
                    fseeko(stream, file->offset, SEEK_SET) == 0 &&
                    (file->print ? file->print(file->data, stream)
                                 : fwrite(file->data, 1, file->size, stream) == file->size) &&
                    fflush(stream) == 0 && !ferror(stream) &&
                    (file->offset > 0 || fsync(descriptor) == 0 || errno == EINVAL);
    int cause = ok ? 0 : errno;
    if (!ok && ftruncate(descriptor, file->offset) != 0) { // a full disk leaves no half row
        cause = errno;
    }
    return fclose(stream) != 0 && ok ? errno : cause;
}

static int write_file(const TakeWriter *writer, const TakeFile *file) {
    const int folder = writer->descriptor;
    const int flags = O_WRONLY | O_NOFOLLOW | O_CLOEXEC;
    if (file->offset > 0) {
        return write_data(openat(folder, file->name, flags), file);
    }
    if (writer->is_stored && faccessat(folder, file->name, F_OK, 0) != 0 &&
        !take_store_list_file(&writer->stored, file->name)) {
        return errno;
    }
    int cause = write_data(openat(folder, TAKE_DRAFT_NAME, flags | O_CREAT, 0666), file);
    if (cause == 0 && renameat(folder, TAKE_DRAFT_NAME, folder, file->name) != 0) {
        cause = errno;
    }
    if (cause != 0) {
        unlinkat(folder, TAKE_DRAFT_NAME, 0);
    }
    return cause;
}

typedef struct CacheSource {
    const TakeWriter *writer;
    const TakePainting *painting;
} CacheSource;

static bool print_cache(const void *data, FILE *stream) {
    const CacheSource *source = data;
    return take_cache_write(source->painting, &source->writer->inventory,
                            source->writer->descriptor, stream);
}

static int do_job(TakeWriter *writer, const Job *job) {
    const TakeFile *file = &job->file;
    if (job->painting.bytes) {
        CacheSource source = {writer, &job->painting};
        (void)write_file(writer,
                         &(TakeFile){TAKE_CACHE_NAME, .data = &source, .print = print_cache});
        return 0;
    }
    inventory_check(&writer->inventory, writer->descriptor, file->name);
    const bool is_there =
        file->is_named_by_contents && faccessat(writer->descriptor, file->name, F_OK, 0) == 0;
    const int cause = is_there ? 0 : write_file(writer, file);
    inventory_note(&writer->inventory, writer->descriptor, file->name);
    return cause;
}

static void fail_to_write(TakeWriter *writer, const char *file, int cause) {
    AsError error;
    as_fail(&error, AS_FAILED, "cannot write %.600s/%s: %s", writer->folder, file, strerror(cause));
    take_writer_fail(writer, &error);
}

// NULL once the writer is closing and nothing is left.
static Job *wait_for_job(TakeWriter *writer) {
    pthread_mutex_lock(&writer->lock);
    while (STAILQ_EMPTY(&writer->jobs) && !writer->is_closing) {
        pthread_cond_wait(&writer->has_news, &writer->lock);
    }
    Job *job = STAILQ_FIRST(&writer->jobs);
    pthread_mutex_unlock(&writer->lock);
    return job;
}

static void finish_job(TakeWriter *writer, Job *job) {
    pthread_mutex_lock(&writer->lock);
    STAILQ_REMOVE_HEAD(&writer->jobs, link);
    pthread_cond_broadcast(&writer->has_news);
    pthread_mutex_unlock(&writer->lock);
    free_data(&job->file);
    free(job);
}

static void *write_files(void *context) {
    TakeWriter *writer = context;
    bool needs_trim = writer->is_stored; // now too, as a window that is killed cannot do it later
    int cause = 0;
    for (Job *job; (job = wait_for_job(writer));) {
        cause = cause != 0 ? cause : do_job(writer, job);
        if (cause != 0) {
            fail_to_write(writer, job->file.name, cause);
        }
        finish_job(writer, job);
        if (needs_trim && !take_writer_is_busy(writer)) {
            take_store_trim(&writer->stored);
            needs_trim = false;
        }
    }
    return NULL;
}

TakeWriter *take_writer_create(void) {
    TakeWriter *writer = malloc(sizeof *writer);
    if (writer) {
        *writer = (TakeWriter){.descriptor = -1};
        pthread_mutex_init(&writer->lock, NULL);
        pthread_cond_init(&writer->has_news, NULL);
        STAILQ_INIT(&writer->jobs);
        STAILQ_INIT(&writer->held);
    }
    return writer;
}

// Where there are no locks, it goes on without one.
static bool lock_folder(TakeWriter *writer, AsError *error) {
    writer->descriptor = open(writer->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (writer->descriptor < 0 || faccessat(writer->descriptor, ".", W_OK, 0) != 0) {
        return as_fail(error, AS_BAD_INPUT, "cannot write in %.600s: %s", writer->folder,
                       strerror(errno));
    }
    return flock(writer->descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           as_fail(error, AS_BAD_INPUT, "%.600s is in use by another window; close that first",
                   writer->folder);
}

bool take_writer_claim(TakeWriter *writer, const char *folder, AsError *error) {
    text_append(writer->folder, sizeof writer->folder, "%s", folder);
    if (!lock_folder(writer, error)) {
        return false;
    }
    writer->is_stored = take_store_rejoin(&writer->stored, writer->descriptor);
    return true;
}

void take_writer_adopt(TakeWriter *writer, Inventory *inventory) {
    writer->inventory = *inventory;
    *inventory = (Inventory){0};
}

static bool make_folder(TakeWriter *writer, const char *folder, AsError *error) {
    if (folder) {
        text_append(writer->folder, sizeof writer->folder, "%s", folder);
        (void)mkdir(folder, 0777);
    } else {
        writer->is_stored = take_store_add(&writer->stored, writer->folder, error);
    }
    return (folder || writer->is_stored) && lock_folder(writer, error);
}

static void release_jobs(TakeWriter *writer) {
    pthread_mutex_lock(&writer->lock);
    STAILQ_CONCAT(&writer->jobs, &writer->held);
    pthread_cond_broadcast(&writer->has_news);
    pthread_mutex_unlock(&writer->lock);
}

void take_writer_open(TakeWriter *writer, const char *folder) {
    AsError error;
    if (!take_writer_check(writer, &error) ||
        (writer->descriptor < 0 && !make_folder(writer, folder, &error))) {
        take_writer_fail(writer, &error);
        return;
    }
    const int cause =
        writer->has_thread ? 0 : pthread_create(&writer->thread, NULL, write_files, writer);
    writer->is_open = writer->has_thread = cause == 0;
    if (cause == 0) {
        release_jobs(writer);
    } else {
        fail_to_write(writer, "", cause);
    }
}

void take_writer_hold(TakeWriter *writer) {
    writer->is_open = false;
}

bool take_writer_is_open(const TakeWriter *writer) {
    return writer->is_open;
}

static bool add_job(TakeWriter *writer, Job given) {
    AsError error;
    Job *job = take_writer_check(writer, &error) ? malloc(sizeof *job) : NULL;
    if (!job) {
        return false;
    }
    *job = given;
    STAILQ_INSERT_TAIL(&writer->held, job, link);
    if (writer->is_open) {
        release_jobs(writer);
    }
    return true;
}

void take_writer_add(TakeWriter *writer, TakeFile file) {
    if (!file.data || !add_job(writer, (Job){.file = file})) {
        free_data(&file);
        AsError error;
        as_fail(&error, AS_FAILED, "out of memory");
        take_writer_fail(writer, &error);
    }
}

void take_writer_add_cache(TakeWriter *writer, const TakePainting *painting) {
    if (writer->is_open && painting->bytes) {
        (void)add_job(writer, (Job){.painting = *painting});
    }
}

void take_writer_fail(TakeWriter *writer, const AsError *cause) {
    pthread_mutex_lock(&writer->lock);
    if (writer->error.status == AS_OK) {
        writer->error = *cause;
    }
    pthread_mutex_unlock(&writer->lock);
}

const char *take_writer_folder(const TakeWriter *writer) {
    return writer->descriptor < 0 ? NULL : writer->folder;
}

bool take_writer_is_busy(TakeWriter *writer) {
    pthread_mutex_lock(&writer->lock);
    const bool is_busy = !STAILQ_EMPTY(&writer->jobs);
    pthread_mutex_unlock(&writer->lock);
    return is_busy;
}

void take_writer_wait(TakeWriter *writer) {
    pthread_mutex_lock(&writer->lock);
    while (!STAILQ_EMPTY(&writer->jobs)) {
        pthread_cond_wait(&writer->has_news, &writer->lock);
    }
    pthread_mutex_unlock(&writer->lock);
}

bool take_writer_check(TakeWriter *writer, AsError *error) {
    pthread_mutex_lock(&writer->lock);
    *error = writer->error;
    pthread_mutex_unlock(&writer->lock);
    return error->status == AS_OK;
}

void take_writer_close(TakeWriter *writer, bool keep) {
    pthread_mutex_lock(&writer->lock);
    writer->is_closing = true;
    pthread_cond_broadcast(&writer->has_news);
    pthread_mutex_unlock(&writer->lock);
    if (writer->has_thread) {
        pthread_join(writer->thread, NULL);
    }
    if (writer->is_stored) {
        take_store_close(&writer->stored, keep);
    }
    writer->has_thread = writer->is_stored = writer->is_open = false;
}

void take_writer_destroy(TakeWriter *writer) {
    if (!writer) {
        return;
    }
    take_writer_close(writer, true);
    release_jobs(writer); // to be dropped
    for (Job *job; (job = wait_for_job(writer));) {
        finish_job(writer, job);
    }
    if (writer->descriptor >= 0) {
        close(writer->descriptor);
    }
    inventory_free(&writer->inventory);
    pthread_cond_destroy(&writer->has_news);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}
