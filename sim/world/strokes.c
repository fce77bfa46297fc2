// Cans in someone's hand: steering them, and undoing and redoing what they sprayed.
//
// An undone stroke is only hidden. Its can follows the rest of its rows and its particles fly on,
// so a redo gives what there would have been without the undo. The can is put back to where the
// stroke began only when it is needed again, and that ends the chance to redo.
#include "sim/base/error.h"
#include "sim/def/check.h"
#include "sim/world/film.h"

static bool check_steered(const AsSim *sim, int can, AsError *error) {
    return (can >= 0 && can < sim->can_count && sim->cans[can].def.steered) ||
           as_fail(error, AS_BAD_INPUT, "can %d is not a steered can", can);
}

static void mark_undone_loads(AsSim *sim) {
    sim->revision++;
    const uint64_t first_undone = as_journal_first_undone(&sim->journal);
    AS_FOR_EACH_LOAD (sim, can, load) {
        load->undone = load->stroke >= first_undone;
    }
    for (AsCan *can = sim->cans; can < sim->cans + sim->can_count; can++) {
        can->refill.undone = can->refill.stroke >= first_undone;
    }
}

static void take_back(AsSim *sim, const AsStroke *stroke) {
    AsCan *can = &sim->cans[stroke->can < 0 ? sim->can_count : stroke->can];
    as_can_drop_stroke(can, stroke->number);
    if (can->def.steered) {
        as_schedule_halt(&can->schedule, as_elapsed_s(sim), stroke->sprayed_s);
        can->refill.stroke = stroke->previous_stroke;
        can->next_id = stroke->next_id;
    }
}

static void drop_undone_strokes(AsSim *sim) {
    AsJournal *journal = &sim->journal;
    const int end = journal->stroke_count;
    if (journal->undone_count == 0) {
        return;
    }
    for (int i = end - 1; i >= end - journal->undone_count; i--) {
        take_back(sim, &journal->strokes[i]);
    }
    as_journal_drop_undone(journal);
    mark_undone_loads(sim);
}

static bool sprays(const AsPathRow *rows, size_t count) {
    bool found = false;
    for (size_t i = 0; i < count; i++) {
        found = found || rows[i].trigger;
    }
    return found;
}

bool as_sim_steer(AsSim *sim, int can, const AsPathRow *rows, size_t count, AsError *error) {
    if (!check_steered(sim, can, error)) {
        return false;
    }
    AsSchedule *schedule = &sim->cans[can].schedule;
    const double clock_start_s = (double)sim->def.first_frame / AS_FRAMES_PER_SECOND;
    const double now_s = as_elapsed_s(sim);
    AsPathRow last = schedule->rows[schedule->row_count - 1];
    const bool ends_redo =
        sim->cans[can].refill.undone && count > 0 && (sprays(rows, count) || last.time_s > now_s);
    last.time_s = (ends_redo ? now_s : fmax(last.time_s, now_s)) + clock_start_s;
    last.direction = (AsVector){0}; // a can may turn round while it rests
    if (!as_check_rows(&sim->def, can, &last, rows, count, error) ||
        (ends_redo && !as_catch_up(sim, error))) {
        return false;
    }
    if (ends_redo) {
        drop_undone_strokes(sim);
    }
    for (size_t i = 0; i < count; i++) {
        AsPathRow row = rows[i];
        row.time_s -= clock_start_s;
        if (!as_schedule_append(schedule, row, now_s, error)) {
            return false;
        }
    }
    return true;
}

bool as_sim_begin_stroke(AsSim *sim, int can, AsError *error) {
    if (!check_steered(sim, can, error) || !as_catch_up(sim, error)) {
        return false;
    }
    drop_undone_strokes(sim);
    AsCan *hand = &sim->cans[can];
    const AsStroke stroke = {.can = can,
                             .previous_stroke = hand->refill.stroke,
                             .next_id = hand->next_id,
                             .sprayed_s =
                                 as_schedule_sprayed_s(&hand->schedule, as_elapsed_s(sim))};
    if (!as_journal_begin(&sim->journal, &sim->paper, &sim->device, as_coating_of(sim), stroke,
                          error)) {
        return false;
    }
    hand->refill.stroke = sim->journal.strokes_begun;
    hand->needs_refill = true;
    return true;
}

bool as_sim_undo_stroke(AsSim *sim, AsError *error) {
    if (as_sim_undoable_strokes(sim) == 0) {
        return as_fail(error, AS_BAD_INPUT, "there is no stroke to undo");
    }
    const bool done =
        as_journal_undo(&sim->journal, &sim->paper, &sim->device, as_coating_of(sim), error);
    mark_undone_loads(sim);
    return done;
}

bool as_sim_redo_stroke(AsSim *sim, AsError *error) {
    if (as_sim_redoable_strokes(sim) == 0) {
        return as_fail(error, AS_BAD_INPUT, "there is no stroke to redo");
    }
    const bool done =
        as_journal_redo(&sim->journal, &sim->paper, &sim->device, as_coating_of(sim), error);
    mark_undone_loads(sim);
    return done;
}

int as_sim_undoable_strokes(const AsSim *sim) {
    return sim->journal.stroke_count - sim->journal.undone_count;
}

int as_sim_redoable_strokes(const AsSim *sim) {
    return sim->journal.redo_is_lost ? 0 : sim->journal.undone_count;
}
