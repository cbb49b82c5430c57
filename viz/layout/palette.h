/* Every colour and letter. Units are bright and have capitals; stalls are dark, hatched and have small letters. */
#pragma once

#include "viz/canvas/canvas.h"
#include "viz/model/focus.h"
#include "viz/model/timeline.h"

typedef struct Palette {
    Style ground, panel, stripe, squeeze, grid, edge, selection, button, veil;
    Style text, note, faint, strong, accent, on_unit;
    Style lane_on, lane_off, heat, written;
    Style severities[3], severity_grounds[3]; /* by Severity */
    Style activities[ACTIVITY_COUNT];
    Style results[PIPE_COUNT]; /* on their way from that unit */
    Style tracks[TRACK_COUNT];
} Palette;

extern const Palette palette;
