#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "viz/present.h"

static const OutputKind picture_kind = {"a picture", "\x89PNG", ".png"};

static bool check_options(const Options *options, Diag *diag) {
    const int most = options->text ? PRESENT_MOST_CHARACTERS : PRESENT_MOST_PIXELS;
    const int least = options->text ? PRESENT_LEAST_CHARACTERS : PRESENT_LEAST_PIXELS;
    if (options->png && options->text)
        return diag_fail(diag, (Span){0}, "give --png or --text, not both");
    for (size_t i = 0; i < G_N_ELEMENTS(options->size); i++)
        if (options->size[i] && (options->size[i] < least || options->size[i] > most))
            return diag_fail(diag, (Span){0}, "--size counts %s here, from %d to %d each way",
                             options->text ? "characters" : "pixels", least, most);
    return !options->png || (file_require_other(options->png, options->files[0], diag) &&
                             file_may_replace(options->png, &picture_kind, diag));
}

static void print_timeline(Presentation presentation) {
    struct winsize terminal;
    if (!presentation.width && ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) == 0 && terminal.ws_col)
        presentation.width = CLAMP(terminal.ws_col, PRESENT_LEAST_CHARACTERS, PRESENT_MOST_CHARACTERS);
    g_autofree char *text = present_text(&presentation, terminal_has_colour(stdout));
    fputs(text, stdout);
}

ExitStatus command_view(const Options *options) {
    Diag diag;
    const char *path = options->files[0];
    g_autoptr(Trace) trace = check_options(options, &diag) ? trace_open(path, &diag) : NULL;
    if (!trace || !excerpt_require_wave(&options->excerpt, trace, path, &diag))
        return fail_with(&diag);
    const Presentation presentation = {trace, &options->excerpt, options->overview, options->size[0], options->size[1]};
    if (options->text)
        print_timeline(presentation);
    else if (!present_pixels(&presentation, options->png, &diag))
        return fail_with(&diag);
    return EXIT_CLEAN;
}
