// gmsh runs any file that it does not know as a script, and with it the options that lie beside it
// and in the home folder. So it never learns the file's name: it gets a folder of its own, as its
// home too, with our script and a link to its standard input.
#include "sim/formats/mesh/cad/gmsh.h"

#include "sim/base/error.h"
#include "sim/base/vector.h"
#include "sim/formats/mesh/cad/apart.h"
#include "sim/io/process.h"
#include "sim/io/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

// Of the faces' true area, the share that the facets may miss without a warning, and at all.
#define USUAL_AREA_ERROR 0.01
#define MOST_AREA_ERROR 0.05

// Sizes follow the part's area, so its units and its size do not matter. A circle gets 48 facets,
// which are within 4 degrees of the surface and 0.3 % of its radius. The largest size keeps gentle
// curves as close, and the smallest keeps a part that is all fillets to some 300,000 facets. Where
// facets could sag through a solid's mean wall, they are made finer, or its two skins would cross.
static const char script[] = "Geometry.OCCTargetUnit = \"MM\";\n"
                             "Merge \"part.step\";\n"
                             "SetFactory(\"OpenCASCADE\");\n"
                             "Macro AddUpFaces\n"
                             "  area = 0;\n"
                             "  For i In {1 : #faces() : 1}\n"
                             "    area += Abs(Mass Surface{Abs(faces(i - 1))});\n"
                             "  EndFor\n"
                             "Return\n"
                             "solids() = Volume{:};\n"
                             "wall = 1e30;\n"
                             "For k In {1 : #solids() : 1}\n"
                             "  faces() = Boundary{Volume{solids(k - 1)};};\n"
                             "  Call AddUpFaces;\n"
                             "  volume = Mass Volume{solids(k - 1)};\n"
                             "  wall = Min(wall, 2 * Abs(volume) / (area + 1e-30));\n"
                             "EndFor\n"
                             "faces() = Surface{:};\n"
                             "Call AddUpFaces;\n"
                             "Printf(\"found %.0f %.9g\", #faces(), area);\n"
                             "largest = Sqrt(area) / 40;\n"
                             "sag = 4 * largest * Pi / (3 * 48); // of a facet twice the size\n"
                             "finer = Max(1, Min(6, Sqrt(1.5 * sag / (wall + 1e-30))));\n"
                             "Mesh.MeshSizeFromCurvature = Round(48 * finer);\n"
                             "Mesh.MeshSizeMax = largest / finer;\n"
                             "Mesh.MeshSizeMin = largest / 9;\n"
                             "Mesh.MinimumCirclePoints = 16;\n"
                             "Mesh.MeshSizeFromPoints = 0;\n"
                             "Mesh.MeshSizeExtendFromBoundary = 0;\n"
                             "Mesh.LcIntegrationPrecision = 1e-4;\n"
                             "Mesh.Algorithm = 5; // Delaunay, the fastest\n"
                             "Mesh.Smoothing = 0;\n";

typedef struct Folder {
    char name[PATH_MAX], script[PATH_MAX], part[PATH_MAX];
} Folder;

// What gmsh has printed of the file.
typedef struct Findings {
    bool is_damaged;
    uint64_t faces;
    double area;
} Findings;

static bool make_folder(Folder *folder) {
    const char *temporary = getenv("TMPDIR");
    text_append(folder->name, PATH_MAX, "%s/aerosol_sim-XXXXXX",
                temporary && *temporary == '/' ? temporary : P_tmpdir);
    if (!mkdtemp(folder->name)) {
        return false;
    }
    text_append(folder->script, PATH_MAX, "%s/facets.geo", folder->name);
    text_append(folder->part, PATH_MAX, "%s/part.step", folder->name);
    FILE *stream = fopen(folder->script, "we");
    if (!stream) {
        return false;
    }
    (void)fputs(script, stream);
    return fclose(stream) == 0 && symlink("/dev/fd/0", folder->part) == 0 &&
           setenv("GMSH_HOME", folder->name, true) == 0;
}

// This process outlives its parent, however that ends, to stop gmsh and remove the folder.
static bool run_gmsh(ProcessCall call, AsError *error) {
    sigset_t orphaned;
    sigemptyset(&orphaned);
    sigaddset(&orphaned, SIGTERM);
    sigprocmask(SIG_BLOCK, &orphaned, NULL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    Folder folder = {0};
    Process gmsh = {0};
    PROCESS_ADD(&call, folder.script, "-2", "-nt", "1", "-v", "3", "-format", "stl", "-bin", "-o",
                "/dev/fd/3");
    bool ok = make_folder(&folder) ? process_start(&gmsh, &call, error)
                                   : as_fail(error, AS_FAILED, "cannot write in %.400s: %s",
                                             folder.name, strerror(errno));
    while (ok && !process_has_ended(&gmsh)) {
        if (sigtimedwait(&orphaned, NULL, &(struct timespec){.tv_nsec = 10000000}) > 0) {
            kill(gmsh.pid, SIGKILL);
        }
    }
    if (ok && !process_wait(&gmsh, error)) {
        ok = as_fail(error, AS_BAD_INPUT, "%s", error->message);
    }
    unlink(folder.script);
    unlink(folder.part);
    rmdir(folder.name);
    return ok;
}

// OpenCASCADE, which reads the file for gmsh, mentions damage and goes on without those faces.
static Findings read_findings(FILE *printed) {
    Findings findings = {.area = NAN};
    rewind(printed);
    for (char line[400]; fgets(line, sizeof line, printed);) {
        findings.is_damaged |= strstr(line, "* ERR Step") != NULL;
        if (text_starts_with(line, "found ")) {
            char *rest = NULL;
            findings.faces = strtoull(line + strlen("found "), &rest, 10);
            findings.area = strtod(rest, NULL);
        }
    }
    return findings;
}

static double area_of(const Mesh *mesh) {
    double area = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        const AsVector first = mesh->vertices[corners[0]];
        area +=
            as_vector_length(as_vector_cross(as_vector_sub(mesh->vertices[corners[1]], first),
                                             as_vector_sub(mesh->vertices[corners[2]], first))) /
            2;
    }
    return area;
}

// gmsh fails if a single sliver defeats it, but still writes the rest. So the facets are judged by
// their area.
static bool judge_facets(Reading *reading, const StepFile *step, Findings findings,
                         const char *complaint) {
    const double share = area_of(reading->mesh) / findings.area;
    if (!(fabs(share - 1) <= USUAL_AREA_ERROR) || *complaint) {
        text_append(reading->doubt, sizeof reading->doubt,
                    "the facets have %.1f %% of the faces' area%s%s", 100 * share,
                    *complaint ? "; " : "", complaint);
    } else if (findings.faces < step->faces) {
        text_append(reading->doubt, sizeof reading->doubt,
                    "gmsh could read only %" PRIu64 " of the %" PRIu64 " faces", findings.faces,
                    step->faces);
    }
    return fabs(share - 1) <= MOST_AREA_ERROR ||
           as_fail(reading->error, AS_BAD_INPUT, "%s; export the part as 3MF or STL",
                   reading->doubt);
}

// The process ends after this, and so closes the files.
static bool convert(Reading *reading, const void *input) {
    const StepFile *step = input;
    FILE *printed = tmpfile();
    reading->bytes = tmpfile();
    if (!printed || !reading->bytes) {
        return as_fail(reading->error, AS_FAILED, "no temporary file: %s", strerror(errno));
    }
    ProcessCall call = process_call("gmsh");
    call.input = fileno(step->text);
    call.output = fileno(printed);
    call.extra = fileno(reading->bytes);
    AsError complaint = {0};
    const bool succeeded = run_gmsh(call, &complaint);
    const Findings findings = read_findings(printed);
    if (findings.is_damaged) {
        return as_fail(reading->error, AS_BAD_INPUT,
                       "the file is damaged: gmsh finds entities in it flawed or missing");
    }
    if (findings.area == 0) {
        return true;
    }
    if (reading_measure(reading) && read_stl(reading)) {
        return judge_facets(reading, step, findings, complaint.message);
    }
    return succeeded ? as_fail(reading->error, AS_BAD_INPUT, "gmsh made no facets of the file")
                     : as_fail(reading->error, complaint.status, "cannot convert STEP: %s",
                               complaint.message);
}

bool gmsh_read(Reading *reading, const StepFile *step) {
    return convert_apart(reading, "gmsh", convert, step);
}
