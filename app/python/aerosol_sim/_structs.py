"""The types of the public headers that the package uses, under their C names.

A test holds every size, offset, type and constant here to the compiler's.
"""

from ctypes import (CFUNCTYPE, POINTER, Structure, c_bool, c_char, c_char_p, c_double, c_int,
                    c_size_t, c_uint, c_uint8, c_uint32, c_uint64, c_void_p)

AS_FRAMES_PER_SECOND = 60
AS_NO_FRAME_LIMIT = 2**64 - 1
AS_STAGES = 9
AS_BAD_INPUT = 1
AS_BACKEND_CUDA = 1
AS_SAYING_TEXT, AS_SAYING_HEADER, AS_SAYING_SETTING, AS_SAYING_WARNING, AS_SAYING_NOTE = range(5)

c_enum = c_uint

Report = CFUNCTYPE(None, c_void_p, c_char_p, c_double)
MustStop = CFUNCTYPE(c_bool, c_void_p)
Hear = CFUNCTYPE(None, c_void_p, c_enum, c_char_p)
Watcher = CFUNCTYPE(c_bool, c_void_p, c_void_p)


class AsVector(Structure):
    _fields_ = [("x", c_double), ("y", c_double), ("z", c_double)]


class AsColor(Structure):
    _fields_ = [("r", c_uint8), ("g", c_uint8), ("b", c_uint8)]


class AsError(Structure):
    _fields_ = [("status", c_enum), ("section", c_char_p), ("key", c_char_p), ("can", c_int),
                ("message", c_char * 1024)]


class AsLedger(Structure):
    _fields_ = [(name, c_uint64) for name in ("emitted", "refused", "airborne", "on_paper",
                                              "on_parts", "masked", "missed", "expired")]


class AsTotals(Structure):
    _fields_ = [("particles", AsLedger), ("solids_emitted_mm3", c_double),
                ("solids_landed_mm3", c_double), ("transfer_efficiency", c_double),
                ("solids_landed_error_mm3", c_double), ("transfer_efficiency_error", c_double),
                ("solids_g", c_double), ("solvent_g", c_double), ("propellant_g", c_double),
                ("solids_landed_g", c_double), ("solvent_mm3", c_double)]


class AsCanState(Structure):
    _fields_ = [("position", AsVector), ("direction", AsVector), ("color", AsColor),
                ("spraying", c_bool), ("rate", c_double), ("capacity", c_uint64),
                ("steered", c_bool), ("max_age_s", c_double)]


class AsInfo(Structure):
    _fields_ = [("model", c_enum), ("backend", c_enum), ("memory", c_enum), ("simd", c_enum),
                ("threads", c_int), ("device", c_char * 256), ("reason", c_char * 256),
                ("can_count", c_int), ("paper_columns", c_int), ("paper_rows", c_int),
                ("texel_size", c_double), ("capacity", c_uint64), ("bytes", c_uint64),
                ("frame", c_uint64), ("sub_steps", c_uint64), ("part_count", c_int),
                ("has_paper", c_bool), ("revision", c_uint64), ("stage_s", c_double * AS_STAGES),
                ("air_model", c_enum), ("air_cell_updates", c_uint64)]


class AsPartInfo(Structure):
    _fields_ = [("low", AsVector), ("high", AsVector), ("triangles", c_uint64), ("closed", c_bool),
                ("area_m2", c_double), ("cells", c_uint64), ("cell_size", c_double),
                ("map_spacing", c_double)]


class AsWetness(Structure):
    _fields_ = [(name, c_double) for name in ("wet_um", "wettest_um", "drying_s", "run_mm")]


class AsFacet(Structure):
    _fields_ = [("corners", AsVector * 4), ("corner_count", c_int), ("normal", AsVector),
                ("area_m2", c_double), ("film_um", c_double), ("color", AsColor), ("back", c_bool),
                ("triangle", c_uint32), ("cell", c_uint32), ("wetness", AsWetness)]


class AsParticle(Structure):
    _fields_ = [("can", c_int), ("id", c_uint64), ("position", AsVector), ("velocity", AsVector),
                ("diameter_um", c_double), ("age_s", c_double)]


class AsTaskProgress(Structure):
    _fields_ = [("report", Report), ("context", c_void_p), ("must_stop", MustStop)]


class AsFile(Structure):
    _fields_ = [("name", c_char_p), ("bytes", c_void_p), ("size", c_size_t)]


class AsSceneSource(Structure):
    _fields_ = [("file", c_char_p), ("bytes", c_void_p), ("size", c_size_t),
                ("overrides", POINTER(c_char_p)), ("override_count", c_int), ("earlier", c_void_p),
                ("progress", AsTaskProgress), ("files", POINTER(AsFile)), ("file_count", c_int)]


class AsOutput(Structure):
    _fields_ = [("kind", c_char_p), ("file", c_char_p)]


class AsRunDef(Structure):
    _fields_ = [("frame_limit", c_uint64), ("outputs", POINTER(AsOutput)), ("output_count", c_int),
                ("every", c_uint64), ("draws", c_bool), ("skips_pauses", c_bool),
                ("video_length_s", c_double)]


class AsMove(Structure):
    _fields_ = [("position", POINTER(AsVector)), ("direction", POINTER(AsVector)),
                ("seconds", POINTER(c_double)), ("sprays", c_bool)]


class AsReading(Structure):
    _fields_ = [("position", AsVector), ("normal", AsVector), ("area_mm2", c_double),
                ("thickness_um", c_double), ("part", c_int), ("back", c_bool), ("under", c_bool),
                ("within", c_bool), ("over", c_bool)]


class AsPartFacet(Structure):
    _fields_ = [("facet", AsFacet), ("part", c_int)]


class AsArray(Structure):
    _fields_ = [("items", c_void_p), ("rows", c_size_t), ("columns", c_size_t)]


class AsListener(Structure):
    _fields_ = [("hear", Hear), ("context", c_void_p)]


class AsSweepDef(Structure):
    _fields_ = [("axes", POINTER(c_char_p)), ("axis_count", c_int), ("slice", c_char_p),
                ("frame_limit", c_uint64), ("report", c_char_p)]
