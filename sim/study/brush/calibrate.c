#include "sim/study/brush/calibrate.h"

#include "sim/base/error.h"
#include "sim/study/brush/fit.h"
#include "sim/study/calibration_writer.h"

#include <math.h>

#define NARROWEST 0.02 // of the distance
#define WIDEST 5.0
#define MOST_EFFICIENCY 1.15 // which a gauge's error can explain

// As shares of the peak.
#define LARGEST_RMS_MISFIT 0.05
#define LARGEST_MISFIT 0.15
#define HIGHEST_END 0.6

#define FEWEST_PAINTED 5
#define MOST_SHOWN_ROWS 40

static bool ask_for(const ConfigSection *section, const char *key, const char *what,
                    const char *column, AsError *error) {
    as_fail(
        error, AS_BAD_INPUT,
        "a brush profile needs %s; give it in the can's section, with --set can.%s.%s=VALUE, or "
        "in a column %s",
        what, section->name, key, column);
    return blame_setting(section, key, error);
}

// The keys' defaults say nothing of how a pass was made, so they are not taken.
static bool complete_pass(const ConfigSection *section, const SceneCan *can, BrushPass *pass,
                          AsError *error) {
    if (isnan(pass->distance) && !config_entry(section, "standoff")) {
        return ask_for(section, "standoff", "the pass's distance from the nozzle to the panel (m)",
                       "distance_m", error);
    }
    if (isnan(pass->speed) && can->path.speed == 0) {
        return ask_for(section, "path_speed", "the speed at which the gun made the pass (m/s)",
                       "speed_m_s", error);
    }
    pass->distance = isnan(pass->distance) ? can->tracing.standoff : pass->distance;
    pass->speed = isnan(pass->speed) ? can->path.speed : pass->speed;
    return true;
}

static BrushAmount amount_for(const ConfigSection *section, const AsCanDef *gun,
                              const BrushProfile *profile) {
    const bool knows_sizes = gun->size_rows > 0 || gun->diameter_um > 0;
    if (config_entry(section, "flow_g_s") ||
        config_replacement(section, setting_find(SECTION_CAN, "flow_g_s"))) {
        return knows_sizes ? AMOUNT_BY_SPEED : AMOUNT_BY_DV50;
    }
    const bool has_two_distances =
        profile->passes[profile->pass_count - 1].distance > profile->passes[0].distance;
    return has_two_distances && !knows_sizes ? AMOUNT_BY_FLOW_AND_DV50 : AMOUNT_BY_FLOW;
}

static bool check_pass(const BrushProblem *problem, const BrushPass *pass,
                       const ConfigSection *section, AsError *error) {
    if (pass->width < NARROWEST * pass->distance || pass->width > WIDEST * pass->distance) {
        as_fail(error, AS_BAD_INPUT,
                "no gun paints a band %g mm wide from %g m; check the units of the positions and "
                "of the distance",
                1000 * pass->width, pass->distance);
        return blame_setting(section, "standoff", error);
    }
    const double sprayed_um_m = brush_area_um_m(problem->gun, pass->speed);
    if (!brush_fits_flow(problem->amount) && !(pass->area_um_m <= MOST_EFFICIENCY * sprayed_um_m)) {
        const double to_ml_min = 60 * pass->speed;
        as_fail(error, AS_BAD_INPUT,
                "at %g m/s the profile holds %.3g mL/min of dry film, but the gun sprays only "
                "%.3g; check the speed, the flow and the solids, and that the film is dry and of "
                "one pass; or leave the flow out, to have it fitted",
                pass->speed, to_ml_min * pass->area_um_m, to_ml_min * sprayed_um_m);
        return blame_setting(section, "path_speed", error);
    }
    return true;
}

static void doubt_pass(const BrushPass *pass, const FittedPass *fitted, Warnings *doubts) {
    if (!(fitted->rms_misfit <= LARGEST_RMS_MISFIT && fitted->worst_misfit <= LARGEST_MISFIT)) {
        warnings_add(doubts,
                     "the fit at %g m is poor, with a misfit of %.1f %% of the peak and %.1f %% at "
                     "worst; check the readings with the largest residuals, and that the gauge "
                     "reads 0 on the bare panel; the model's fan is alike on both sides",
                     pass->distance, 100 * fitted->rms_misfit, 100 * fitted->worst_misfit);
    }
    if (fmax(pass->readings[0].film_um, pass->readings[pass->count - 1].film_um) >
        HIGHEST_END * pass->peak_um) {
        warnings_add(doubts,
                     "the data cannot decide fan_deg, as the profile at %g m ends at over %g %% of "
                     "its peak; measure further out, on both sides",
                     pass->distance, 100 * HIGHEST_END);
    }
    if (pass->painted < FEWEST_PAINTED) {
        warnings_add(doubts,
                     "there are too few readings at %g m to check the fit; measure the paint at %d "
                     "positions or more",
                     pass->distance, FEWEST_PAINTED);
    }
}

static void list_doubts(const BrushProblem *problem, const BrushFit *fit, Warnings *doubts) {
    for (int p = 0; p < problem->profile->pass_count; p++) {
        doubt_pass(&problem->profile->passes[p], &fit->passes[p], doubts);
    }
    if (fit->is_amount_bounded) {
        warnings_add(doubts,
                     "a setting ran into its bound to make %.0f %% of the paint land; check the "
                     "units, the speed, the flow and the solids",
                     100 * fit->passes[0].efficiency);
    }
    if (brush_fits_flow(problem->amount)) {
        warnings_add(doubts, "the data cannot tell the flow from the share of it that lands; give "
                             "flow_ml_min or flow_g_s, and the solids");
    }
}

static void write_pass(const BrushProblem *problem, const BrushFit *fit, int p, FILE *out) {
    const BrushPass *pass = &problem->profile->passes[p];
    const FittedPass *fitted = &fit->passes[p];
    const int stride = (pass->count + MOST_SHOWN_ROWS - 1) / MOST_SHOWN_ROWS;
    (void)fprintf(out, "# One pass from %g m at %g m/s", pass->distance, pass->speed);
    if (stride > 1) {
        (void)fprintf(out, "; one reading in %d is shown", stride);
    }
    (void)fprintf(out, ".\n# %11s%30s\n# %11s%10s%10s%10s\n", "", "thickness_um", "position_mm",
                  "measured", "model", "residual");
    for (int i = 0; i < pass->count; i += stride) {
        const BrushReading *reading = &pass->readings[i];
        (void)fprintf(out, "# %11.1f", 1000 * reading->position);
        calibration_write_comparison(reading->film_um, brush_fit_um_at(fit, p, reading->position),
                                     1, out);
        (void)fputc('\n', out);
    }
    (void)fprintf(
        out,
        "#\n# Its middle is at %.0f mm, and the transfer efficiency is %.0f %%.\n"
        "# The misfit is %.1f %% of the peak, and %.1f %% at worst. Up to %g %% and %g %% "
        "is a good fit.\n",
        round(1000 * fitted->middle) + 0.0, 100 * fitted->efficiency, 100 * fitted->rms_misfit,
        100 * fitted->worst_misfit, 100 * LARGEST_RMS_MISFIT, 100 * LARGEST_MISFIT);
}

static void write_section(const AsScene *scene, int can, const BrushProblem *problem,
                          const AsCanDef *gun, FILE *out) {
    const BrushAmount amount = problem->amount;
    const struct {
        const char *key; // NULL if it is kept
        double value;
    } all[] = {
        {"cone_deg", gun->cone_deg},
        {"fan_deg", gun->fan_deg},
        {"fan_beta", gun->fan_beta},
        {"fan_split", gun->fan_split},
        {brush_fits_dv50(amount) ? "dv50_um" : NULL, gun->dv50_um},
        {gun->size_spread != problem->gun->size_spread ? "size_spread" : NULL, gun->size_spread},
        {amount == AMOUNT_BY_SPEED ? "speed" : NULL, gun->speed},
        {brush_fits_flow(problem->amount) ? "flow_g_s" : NULL, gun->flow_g_s}};
    char keys[200] = "";
    for (int i = 0; i < COUNT_OF(all); i++) {
        text_append(keys, sizeof keys, "%s ", all[i].key ? all[i].key : "");
    }
    calibration_write_kept_keys(scene, can, keys, out);
    (void)fputs("# not fitted, as a pass does not show it\n", out);
    for (int i = 0; i < COUNT_OF(all); i++) {
        if (all[i].key) {
            (void)fprintf(out, "%s = %s\n%s", all[i].key, text_from_real(all[i].value).text,
                          i == 0 ? "# fitted\n" : "");
        }
    }
}

bool brush_calibrate(const AsScene *scene, int can, BrushProfile *profile, FILE *out,
                     Warnings *warnings, AsError *error) {
    const ConfigSection *section = &scene->config->cans[can];
    const AsCanDef *gun = &scene->def.cans[can];
    const BrushAmount amount = amount_for(section, gun, profile);
    const BrushProblem problem = {
        .scene = &scene->def,
        .gun = gun,
        .profile = profile,
        .amount = amount,
        .knows_cone = config_entry(section, "cone_deg") || scene->cans[can].cap != CAP_NONE,
        .may_change_spread = amount == AMOUNT_BY_DV50 && !config_entry(section, "size_spread"),
        .parcels = (int)fmax(5000, calibration_parcels(gun) / 2.0),
        .progress = scene->source.progress};
    for (BrushPass *pass = profile->passes; pass < profile->passes + profile->pass_count; pass++) {
        if (!complete_pass(section, &scene->cans[can], pass, error) ||
            !check_pass(&problem, pass, section, error)) {
            return false;
        }
    }
    BrushFit fit;
    if (!brush_fit(&problem, &fit, error)) {
        error->can = can;
        return scene_locate_error(scene, error);
    }
    Warnings doubts = {0};
    list_doubts(&problem, &fit, &doubts);
    for (int p = 0; p < profile->pass_count; p++) {
        (void)fputs(p > 0 ? "#\n" : "", out);
        write_pass(&problem, &fit, p, out);
    }
    calibration_write_doubts(&doubts, out);
    write_section(scene, can, &problem, &fit.gun, out);
    (void)fprintf(out, "calibrated = %s\n", doubts.count == 0 ? "on" : "off");
    warnings_add_all(warnings, &doubts);
    return true;
}
