#include "sim/study/calibration_writer.h"

#include "sim/io/text.h"
#include "sim/scene/config.h"
#include "sim/scene/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_SHOWN_ERROR 1.0

static const struct {
    const char *key, *decided_by, *advice;
} wording[FIT_PARAMETERS] = {
    [FIT_CONE] = {"cone_deg", "width_cm", "add widths, measured from nearer by"},
    [FIT_DV50] = {"dv50_um", "transfer_efficiency",
                  "add efficiencies at distances where about half of the paint is lost"},
};

static ValueText error_text(double error) {
    ValueText text = {""};
    text_append(text.text, sizeof text.text, "%s%.0f %%",
                error > LARGEST_SHOWN_ERROR ? "over " : "", 100 * fmin(error, LARGEST_SHOWN_ERROR));
    return text;
}

static void doubt_setting(const FittedSetting *setting, int p, const AsCanDef *can,
                          Warnings *doubts) {
    const char *key = wording[p].key;
    switch (setting->finding) {
    case FINDING_UNCERTAIN:
        warnings_add(doubts, "the data cannot decide %s, whose standard error is %s; %s", key,
                     error_text(setting->error).text, wording[p].advice);
        break;
    case FINDING_AT_BOUND:
        warnings_add(doubts,
                     "the data cannot decide %s, which ran into its bound of %g; check the units "
                     "and the can's other settings",
                     key, setting->value);
        break;
    case FINDING_UNMEASURED:
        warnings_add(doubts,
                     "the data cannot decide %s without a %s, so it stays at %g; the rest of the "
                     "fit holds only if that is right",
                     key, wording[p].decided_by, setting->value);
        break;
    case FINDING_UNUSED:
        if (can->diameter_um > 0) {
            warnings_add(doubts, "%s cannot be fitted while diameter_um overrides it", key);
        }
        break;
    case FINDING_DECIDED:
        break;
    }
}

void calibration_list_doubts(const Calibration *calibration, const AsCanDef *can,
                             Warnings *doubts) {
    if (calibration_is_poor(calibration)) {
        warnings_add(doubts,
                     "the fit is poor: chi-square is %.1f, over the limit of %.1f; check the rows "
                     "with the largest residuals, flow_g_s, speed and the paper's size%s",
                     calibration->chi_square, calibration->chi_square_limit,
                     can->fan_deg > 0 ? ", and that width_cm is the fan's narrow way" : "");
    }
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        doubt_setting(&calibration->settings[p], p, can, doubts);
    }
    if (!calibration->is_checked) {
        warnings_add(doubts, "there are too few measurements to check the fit; measure a width and "
                             "an efficiency at two distances or more");
    }
}

void calibration_write_comparison(double measured, double model, int decimals, FILE *stream) {
    const double numbers[] = {measured, model, model - measured};
    for (int i = 0; i < COUNT_OF(numbers); i++) {
        if (isnan(numbers[i])) {
            (void)fprintf(stream, "%10s", "-");
        } else {
            (void)fprintf(stream, i == 2 ? "%+10.*f" : "%10.*f", decimals, numbers[i]);
        }
    }
}

void calibration_write_doubts(const Warnings *doubts, FILE *stream) {
    for (int i = 0; i < doubts->count; i++) {
        (void)fprintf(stream, "# Not calibrated: %s.\n", doubts->messages[i]);
    }
}

void calibration_write(const Calibration *calibration, const Measurements *measurements,
                       const Warnings *doubts, FILE *stream) {
    (void)fprintf(stream, "# %10s%30s%30s\n# %10s", "", "width_cm", "transfer_efficiency",
                  "distance_m");
    for (int i = 0; i < 2; i++) {
        (void)fprintf(stream, "%10s%10s%10s", "measured", "model", "residual");
    }
    for (int i = 0; i < measurements->count; i++) {
        const Measurement *measured = &measurements->rows[i], *model = &calibration->model[i];
        (void)fprintf(stream, "\n# %10g", measured->distance);
        calibration_write_comparison(100 * measured->width, 100 * model->width, 2, stream);
        calibration_write_comparison(measured->efficiency, model->efficiency, 3, stream);
    }
    (void)fprintf(stream,
                  "\n#\n# Chi-square is %.1f, and up to %.1f is a good fit, if widths are good to "
                  "%g %% and efficiencies to %g.\n",
                  calibration->chi_square, calibration->chi_square_limit, 100 * WIDTH_ERROR,
                  EFFICIENCY_ERROR);
    calibration_write_doubts(doubts, stream);
}

// A name from the config stays as it was written. One from --set was relative to another folder.
static void write_file_name(const ConfigEntry *entry, const char *file, FILE *stream) {
    char *absolute = entry->origin.file ? NULL : realpath(file, NULL);
    text_write_quoted("", absolute ? absolute : entry->text, stream);
    free(absolute);
}

void calibration_write_kept_keys(const AsScene *scene, int can, const char *fitted, FILE *stream) {
    (void)fprintf(stream, "\n[can.%s]\n", scene->cans[can].name);
    const SectionType *type = &section_types[SECTION_CAN];
    for (int i = 0; i < type->count; i++) {
        const Setting *setting = &type->settings[i];
        const ConfigEntry *entry = config_entry(&scene->config->cans[can], setting->key);
        if (!entry || text_same(setting->key, "calibrated") ||
            word_is_among((Word){setting->key, strlen(setting->key)}, fitted) ||
            config_replacement(&scene->config->cans[can], setting)) {
            continue;
        }
        const void *owner = scene_setting_owner(scene, setting, can);
        const char *file = value_file(setting, owner);
        (void)fprintf(stream, "%s = ", setting->key);
        if (file) {
            write_file_name(entry, file, stream);
        } else {
            (void)fputs(value_format(setting, owner).text, stream);
        }
        (void)fputc('\n', stream);
    }
}

void calibration_write_section(const Calibration *calibration, const AsScene *scene, int can,
                               FILE *stream) {
    calibration_write_kept_keys(scene, can, "cone_deg dv50_um", stream);
    for (int p = 0; p < FIT_PARAMETERS; p++) {
        const FittedSetting *setting = &calibration->settings[p];
        if (setting->finding == FINDING_UNUSED) {
            (void)fprintf(stream, "# %s is not fitted, because %s overrides it\n", wording[p].key,
                          scene->def.cans[can].diameter_um > 0 ? "diameter_um" : "size_table");
        } else if (setting->finding == FINDING_UNMEASURED) {
            (void)fprintf(stream, "# not fitted\n%s = %s\n", wording[p].key,
                          text_from_real(setting->value).text);
        } else {
            (void)fprintf(stream, "# standard error %s\n%s = %s\n", error_text(setting->error).text,
                          wording[p].key, text_from_real(setting->value).text);
        }
    }
    (void)fprintf(stream, "calibrated = %s\n", calibration->is_calibrated ? "on" : "off");
}
