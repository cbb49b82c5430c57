/* The view's controls, and the layout's cost, on a canvas that only counts what it is asked to draw. */
#include "tests/support/recording.h"
#include "tests/support/suite.h"
#include "viz/canvas/characters.h"
#include "viz/layout/layout.h"
#include "viz/layout/palette.h"
#include "viz/view/controls.h"

enum { COLUMN = 8, ROW = 18, WIDTH = 1600, HEIGHT = 900 };

typedef struct Counting {
    Canvas canvas;
    uint64_t shapes;
} Counting;

typedef struct Session {
    Counting counting;
    Trace *trace;
    View *view;
} Session;

static void count_shape(Canvas *canvas) {
    const Rect clip = canvas->clip;
    if (clip.width > 0 && clip.height > 0 &&
        (clip.x < 0 || clip.y < 0 || rect_right(clip) > canvas->width || rect_bottom(clip) > canvas->height))
        ck_abort_msg("the clip leaves a canvas of %dx%d", canvas->width, canvas->height);
    ((Counting *)canvas)->shapes++;
}

static void count_fill(Canvas *canvas, G_GNUC_UNUSED Rect area, G_GNUC_UNUSED const Style *style) {
    count_shape(canvas);
}

static void count_glyph(Canvas *canvas, G_GNUC_UNUSED Point corner, G_GNUC_UNUSED gunichar character,
                        G_GNUC_UNUSED const Style *style) {
    count_shape(canvas);
}

static void count_arrow(Canvas *canvas, const Point *points, unsigned count, G_GNUC_UNUSED int weight,
                        G_GNUC_UNUSED const Style *style) {
    for (unsigned i = 1; i < count; i++)
        ck_assert(points[i].x == points[i - 1].x || points[i].y == points[i - 1].y);
    count_shape(canvas);
}

static Session *session_create(const char *path) {
    Session *session = g_new0(Session, 1);
    session->counting.canvas = (Canvas){WIDTH, HEIGHT, COLUMN, ROW, {0}, count_fill, count_glyph, count_arrow};
    session->trace = record_trace(path);
    session->view = view_create(session->trace, &(Excerpt){0});
    session->view->is_window = true;
    view_start(session->view, &session->counting.canvas, &(Excerpt){0}, true);
    return session;
}

static void session_destroy(Session *session) {
    view_destroy(session->view);
    trace_close(session->trace);
    g_free(session);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_destroy)

static Session *sixteen_waves(void) {
    return session_create(source_path("tests/viz/files/waves.json"));
}

/* A newline is Enter. */
static void type(View *view, const char *keys) {
    for (; *keys; keys++)
        view_take(view, &(UserInput){INPUT_KEY, *keys == '\n' ? KEY_ENTER : (gunichar)*keys});
    layout_draw(view);
}

static void click(View *view, Point at) {
    view_take(view, &(UserInput){INPUT_PRESS, .at = at});
    view_take(view, &(UserInput){INPUT_RELEASE, .at = at});
    layout_draw(view);
}

static bool selection_is_in_sight(const View *view) {
    const int x = view_x(view, view_issue(view, view->selected).cycle) - view->panes.plot_x;
    const int64_t row = focus_row_of(&view->focus, view->selected) - view->first_row,
                  wave = view_selected_row(view) - view->first_wave;
    return x >= 0 && x < view->panes.plot_width && row >= 0 && row < view->panes.issue_rows && wave >= 0 &&
           wave < view->panes.wave_rows;
}

static const struct {
    const char *keys, *text;
    uint64_t index;
} journeys[] = {
    {"", "v_mov_b32_e32 v2, 0x49", 2},
    {"f", "global_load_dword v6, v0, s[4:5]", 86},
    {"ff", "v_mov_b32_e32 v2, 0x49", 2},
    {"F", "global_load_dword v6, v0, s[4:5]", 86},
    {"kkkk", "v_mov_b32_e32 v2, 0x47", 0},
    {"fjjj", "s_endpgm", 87},
    {"/S_CMP\n", "s_cmp_lg_u32 s0, 0", 6},
    {"/s_cmp\nnn", "s_cmp_lg_u32 s0, 0", 14},
    {"/s_cmp\nN", "s_cmp_lg_u32 s0, 0", 82},
    {"/again\n", "v_mul_f32_e32 v7, v7, v7", 4},
    {"/again\nn", "s_cbranch_scc1 again", 7},
    {"fg0\n", "v_mov_b32_e32 v2, 0x47", 0},
    {"/s_endpgm\nn", "s_endpgm", 87},
    {"f/s_cmp\n", "s_cmp_lg_u32 s0, 0", 6},
    {"/s_cmp\nNN", "s_cmp_lg_u32 s0, 0", 78},
    {"?f", "v_mov_b32_e32 v2, 0x49", 2},
    {"0++++++llllllllz", "v_mov_b32_e32 v2, 0x49", 2},
};

START_TEST(keys_select_and_reveal) {
    g_autoptr(Session) session = sixteen_waves();
    View *view = session->view;
    type(view, journeys[_i].keys);
    ck_assert_str_eq(view->inspection.text, journeys[_i].text);
    ck_assert_uint_eq(view->selected, journeys[_i].index);
    ck_assert(selection_is_in_sight(view));
    ck_assert_ptr_null(view->notice);
}
END_TEST

START_TEST(what_cannot_be_done_is_said_and_moves_nothing) {
    static const char *const attempts[] = {"n", "/v_sqrt\n", "g99999999\n", "gx\n"};
    g_autoptr(Session) session = sixteen_waves();
    for (size_t i = 0; i < G_N_ELEMENTS(attempts); i++) {
        type(session->view, attempts[i]);
        ck_assert_ptr_nonnull(session->view->notice);
        ck_assert_uint_eq(session->view->selected, 2);
    }
}
END_TEST

START_TEST(the_whole_run_stays_in_sight_when_its_end_is_selected) {
    g_autoptr(Session) session = sixteen_waves();
    View *view = session->view;
    type(view, "0");
    view_select_at(view, 15, (double)view->timeline.end);
    type(view, "\n");
    ck_assert(view->start == 0 && view_span(view) >= (double)view->timeline.end);
}
END_TEST

START_TEST(a_click_selects_what_is_drawn_there) {
    g_autoptr(Session) session = sixteen_waves();
    View *view = session->view;
    const uint32_t wave = view->timeline.rows.items[3].wave;
    const TraceIssue issue = trace_issue(session->trace, (TraceSpot){wave, 5});
    click(view, (Point){view_x(view, issue.cycle + 1), view->panes.waves.y + 3 * ROW + 5});
    ck_assert(view->focus.number == wave && view->selected == 5);

    click(view, (Point){20, view->panes.issues.y + 9 * ROW + 5});
    ck_assert_uint_eq(view->selected, view->first_row + 9);
    click(view, (Point){WIDTH - 100, view->panes.listing.y + ((int)view->focus.listing.count - 1) * ROW + 5});
    ck_assert_str_eq(view->inspection.text, "s_endpgm");
    click(view, (Point){20, view->panes.waves.y + (int)(view_selected_row(view) - view->first_wave) * ROW + 5});
    ck_assert(!view->is_open && view->panes.wave_rows >= 16);
}
END_TEST

START_TEST(the_cycle_under_the_pointer_stays_there) {
    g_autoptr(Session) session = sixteen_waves();
    View *view = session->view;
    const Point at = {view->panes.plot_x + 400, view->panes.issues.y + 50}, to = {at.x - 150, at.y};
    const double cycle = view_cycle_at(view, at.x), scale = view->scale;
    view_take(view, &(UserInput){INPUT_WHEEL, .at = at, .wheel = {0, -2}, .control = true});
    ck_assert_double_eq_tol(view->scale, scale / 2, 1e-9);
    ck_assert_double_eq_tol(view_cycle_at(view, at.x), cycle, 1e-6);
    view_take(view, &(UserInput){INPUT_PRESS, .at = at});
    view_take(view, &(UserInput){INPUT_DRAG, .at = to});
    view_take(view, &(UserInput){INPUT_RELEASE, .at = to});
    ck_assert_double_eq_tol(view_cycle_at(view, to.x), cycle, 1e-6);
    ck_assert_uint_eq(view->selected, 2);
}
END_TEST

START_TEST(panning_past_the_waves_in_sight_brings_later_ones) {
    scratch_file("sleep.s", "; mcpu: gfx906\ns_sleep 20\ns_endpgm\n");
    g_autoptr(Session) session = session_create(scratch_file(
        "many.json", "{\"program\": \"sleep.s\", \"workgroups\": [3000, 1, 1], \"workgroup\": [256, 1, 1]}"));
    View *view = session->view;
    view_pan_to(view, 0.9 * (double)view->timeline.end);
    const TraceWave *top = timeline_wave(&view->timeline, view->first_wave);
    ck_assert(view->first_wave > view->panes.wave_rows && top->unit == 0 && top->simd == 0);
    ck_assert((double)top->start <= view->start && view->start < (double)top->end);
}
END_TEST

static Session *revived_kill(void) {
    return session_create(source_path("configs/examples/kill.bad.json"));
}

static int width_of(const View *view, uint64_t index) {
    const TraceIssue issue = view_issue(view, index);
    return view_x(view, issue_end(view->trace, &issue)) - view_x(view, issue.cycle);
}

START_TEST(a_short_finding_fills_the_plot_and_its_pseudo_has_a_row) {
    g_autoptr(Session) session = session_create(source_path("configs/examples/store-data.bad.s"));
    View *view = session->view;
    ck_assert_int_ge(width_of(view, 0) + width_of(view, 1), view->panes.plot_width * 2 / 5);
    static const uint64_t issue_of_row[] = {0, 1, 1, 2};
    for (int row = 0; row < 4; row++) {
        click(view, (Point){20, view->panes.issues.y + row * ROW + 5});
        ck_assert_uint_eq(view->selected, issue_of_row[row]);
    }
}
END_TEST

START_TEST(a_long_wait_within_a_finding_is_squeezed_until_a_zoom) {
    g_autoptr(Session) session = revived_kill();
    View *view = session->view;
    const PlacedFinding *placed = view_finding(view);
    ck_assert(view_shows(view, (double)placed->producer.cycle) && selection_is_in_sight(view));
    ck_assert_int_ge(width_of(view, placed->producer.index), 2 * COLUMN);
    for (int pan = 0; pan < 5; pan++) {
        for (uint64_t cycle = 0; cycle < view->timeline.end; cycle++) {
            const int x = view_x(view, cycle);
            ck_assert(view_cycle_at(view, x) < cycle + 1e-6 && cycle < view_cycle_at(view, x + 1) + 1e-6);
        }
        const int before = view_x(view, placed->consumer.cycle);
        view_pan_by(view, 100);
        ck_assert_int_le(ABS(before - 100 - view_x(view, placed->consumer.cycle)), 1);
    }
    type(view, "f+");
    ck_assert(!view->squeeze.width && selection_is_in_sight(view));
}
END_TEST

static Session *folded_loop(void) {
    return session_create(source_path("tests/viz/files/loop.s"));
}

static bool has_row_in_sight(const View *view, uint64_t index) {
    return index >= view_first_issue(view) && index < view_issues_end(view) && !focus_folds(&view->focus, index);
}

START_TEST(both_ends_of_a_finding_have_rows_at_any_size) {
    static const char *const programs[] = {"tests/viz/files/loop.s", "configs/examples/kill.bad.json",
                                           "tests/viz/files/waves.json"};
    g_autoptr(Session) session = session_create(source_path(programs[_i]));
    View *view = session->view;
    for (view->canvas->width = 200; view->canvas->width <= WIDTH; view->canvas->width += 200) {
        for (view->canvas->height = 200; view->canvas->height <= HEIGHT; view->canvas->height += 25) {
            type(view, "fF");
            const PlacedFinding *placed = view_finding(view);
            ck_assert_msg(selection_is_in_sight(view) && has_row_in_sight(view, placed->producer.index) &&
                              view_shows(view, (double)placed->producer.cycle),
                          "at %dx%d", view->canvas->width, view->canvas->height);
        }
    }
}
END_TEST

START_TEST(going_into_the_squeeze_opens_it) {
    static const char *const ways[] = {"g1000\n", "g2000\n", "k", "/s_waitcnt\n", ""};
    g_autoptr(Session) session = folded_loop();
    View *view = session->view;
    const Fold fold = view->focus.fold;
    ck_assert_uint_gt(fold.end - fold.first, 150);
    type(view, ways[_i]);
    if (!*ways[_i]) {
        click(view, (Point){20, view->panes.issues.y + (int)(fold.row - view->first_row) * ROW + 5});
        ck_assert_uint_eq(view->selected, fold.first);
    }
    ck_assert(!view->squeeze.width && !view->focus.fold.end && selection_is_in_sight(view));
    ck_assert_int_ge(width_of(view, view->selected), 2 * COLUMN);
}
END_TEST

START_TEST(zooming_to_the_selection_leaves_out_a_long_wait) {
    g_autoptr(Session) session = revived_kill();
    View *view = session->view;
    type(view, "0/s_or\nz");
    ck_assert(selection_is_in_sight(view));
    ck_assert_double_lt(view_end(view), 100);
}
END_TEST

START_TEST(the_overview_has_the_scale_of_the_whole_run) {
    g_autoptr(Session) session = sixteen_waves();
    View *view = session->view;
    const int x = view->panes.plot_x + view->panes.plot_width * 3 / 4;
    type(view, "0");
    const double below = view_cycle_at(view, x);
    type(view, "+++");
    click(view, (Point){x, view->panes.overview.y + 5});
    ck_assert_double_eq_tol(view->start + view_span(view) / 2, below, 1e-6);
}
END_TEST

START_TEST(a_small_window_keeps_rows_for_the_instructions) {
    g_autoptr(Session) session = sixteen_waves();
    View *view = session->view;
    view->canvas->width = 800 + 200 * _i;
    view->canvas->height = 600;
    layout_draw(view);
    ck_assert(view->panes.wave_rows >= 4 && view->panes.issue_rows >= 8 && view->panes.details.height >= 5 * ROW);
}
END_TEST

static int colour_distance(const Style *a, const Style *b) {
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8)
        sum += ABS((int)(a->colour >> shift & 0xff) - (int)(b->colour >> shift & 0xff));
    return sum;
}

START_TEST(a_finding_has_no_colour_like_an_activity) {
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++)
        for (unsigned activity = 0; activity < ACTIVITY_COUNT; activity++)
            ck_assert_int_gt(colour_distance(&palette.severities[severity], &palette.activities[activity]), 120);
}
END_TEST

static UserInput random_input(GRand *random, const Canvas *canvas) {
    return (UserInput){
        .kind = g_rand_int_range(random, INPUT_KEY, INPUT_WHEEL + 1),
        .key = bindings[g_rand_int_range(random, 0, (int)binding_count)].keys[g_rand_boolean(random)],
        .at = {g_rand_int_range(random, -5, canvas->width + 5), g_rand_int_range(random, -5, canvas->height + 5)},
        .wheel = {g_rand_int_range(random, -1, 2), g_rand_int_range(random, -9, 10)},
        .shift = g_rand_boolean(random),
        .control = g_rand_boolean(random),
        .double_click = g_rand_boolean(random),
    };
}

/* Odd seeds draw in characters, where the sanitizers see any that is out of place. */
START_TEST(any_input_at_any_size_keeps_the_view_in_the_trace) {
    static const char *const programs[] = {"tests/viz/files/waves.json", "configs/examples/kill.bad.json",
                                           "configs/examples/store-data.bad.s", "tests/viz/files/loop.s"};
    g_autoptr(Session) session = session_create(source_path(programs[_i / 4]));
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    View *view = session->view;
    Canvas *characters = characters_create(), *pixels = view->canvas;
    view->canvas = _i % 2 ? characters : pixels;
    for (int step = 0; step < 1500; step++) {
        if (step % 25 == 0) {
            characters_resize(characters, g_rand_int_range(random, 1, 200), g_rand_int_range(random, 1, 60));
            pixels->width = g_rand_int_range(random, 1, WIDTH);
            pixels->height = g_rand_int_range(random, 1, HEIGHT);
        }
        if (step % 5 == 0)
            layout_draw(view);
        const UserInput input = random_input(random, view->canvas);
        view_take(view, &input);
        ck_assert(view->selected < view->focus.wave->issue_count && view->first_row >= 0 && view->first_wave >= 0 &&
                  view->first_line >= 0 && view->start >= 0 && view->start < (double)view->timeline.end &&
                  view->scale > 0 && !focus_folds(&view->focus, view->selected));
    }
    characters_destroy(characters);
}
END_TEST

static Session *long_loop(unsigned rounds) {
    g_autofree char *text = g_strdup_printf("; mcpu: gfx906\ns_mov_b32 s0, %u\nagain: ds_read_b32 v1, v0\n"
                                            "s_sub_u32 s0, s0, 1\ns_waitcnt lgkmcnt(0)\ns_cmp_lg_u32 s0, 0\n"
                                            "s_cbranch_scc1 again\ns_endpgm\n",
                                            rounds);
    return session_create(scratch_file("loop.s", text));
}

static uint64_t most_shapes_in_a_frame(unsigned rounds) {
    g_autoptr(Session) session = long_loop(rounds);
    uint64_t most = 0;
    for (int zoom = 0; zoom < 20; zoom++) {
        session->counting.shapes = 0;
        type(session->view, zoom ? "+" : "0");
        most = MAX(most, session->counting.shapes);
    }
    return most;
}

START_TEST(a_longer_trace_takes_no_more_shapes) {
    ck_assert_uint_le(most_shapes_in_a_frame(100000), most_shapes_in_a_frame(2000) * 11 / 10);
}
END_TEST

static uint64_t shapes_around_a_fold(unsigned rounds) {
    g_autofree char *text =
        g_strdup_printf("; mcpu: gfx906:xnack-\nglobal_load_dword v2, v[0:1], off\ns_mov_b32 s0, %u\n"
                        "again: ds_read_b32 v3, v0\ns_sub_u32 s0, s0, 1\ns_waitcnt lgkmcnt(0)\n"
                        "s_cmp_lg_u32 s0, 0\ns_cbranch_scc1 again\nv_mov_b32 v4, v2\ns_endpgm\n",
                        rounds);
    g_autoptr(Session) session = session_create(scratch_file("fold.s", text));
    layout_draw(session->view);
    ck_assert_uint_gt(session->view->focus.fold.end, 4 * rounds);
    return session->counting.shapes;
}

START_TEST(a_longer_fold_takes_no_more_shapes) {
    ck_assert_uint_le(shapes_around_a_fold(40000), shapes_around_a_fold(2000) * 11 / 10);
}
END_TEST

START_TEST(registers_far_into_the_run_come_after_the_frame) {
    g_autoptr(Session) session = long_loop(20000);
    View *view = session->view;
    const Inspection *inspection = &view->inspection;
    type(view, "/s_sub\nN");
    ck_assert(inspection->awaits_registers && !inspection->has_exec);
    ck_assert_uint_eq(replay_position(view->replay), 0);
    while (!view_replay_on(view))
        ck_assert(view_has_more_to_replay(view));
    layout_draw(view);
    ck_assert(!inspection->awaits_registers && inspection->exec == ALL_LANES);
    const Detail *before = inspection->details.items;
    while (before->kind != DETAIL_BEFORE)
        before++;
    ck_assert(g_str_equal(before->name, "s0") && g_str_equal(before->text, "1"));
    type(view, "N");
    ck_assert(!inspection->awaits_registers);
}
END_TEST

TEST_SUITE(view) {
    tcase_add_test(tests, registers_far_into_the_run_come_after_the_frame);
    tcase_add_loop_test(tests, keys_select_and_reveal, 0, G_N_ELEMENTS(journeys));
    tcase_add_test(tests, what_cannot_be_done_is_said_and_moves_nothing);
    tcase_add_test(tests, the_whole_run_stays_in_sight_when_its_end_is_selected);
    tcase_add_test(tests, a_click_selects_what_is_drawn_there);
    tcase_add_test(tests, the_cycle_under_the_pointer_stays_there);
    tcase_add_test(tests, panning_past_the_waves_in_sight_brings_later_ones);
    tcase_add_loop_test(tests, any_input_at_any_size_keeps_the_view_in_the_trace, 0, 16);
    tcase_add_test(tests, a_short_finding_fills_the_plot_and_its_pseudo_has_a_row);
    tcase_add_test(tests, a_long_wait_within_a_finding_is_squeezed_until_a_zoom);
    tcase_add_loop_test(tests, both_ends_of_a_finding_have_rows_at_any_size, 0, 3);
    tcase_add_loop_test(tests, going_into_the_squeeze_opens_it, 0, 5);
    tcase_add_test(tests, a_longer_fold_takes_no_more_shapes);
    tcase_add_test(tests, zooming_to_the_selection_leaves_out_a_long_wait);
    tcase_add_test(tests, the_overview_has_the_scale_of_the_whole_run);
    tcase_add_loop_test(tests, a_small_window_keeps_rows_for_the_instructions, 0, 2);
    tcase_add_test(tests, a_finding_has_no_colour_like_an_activity);
    tcase_add_test(tests, a_longer_trace_takes_no_more_shapes);
}
