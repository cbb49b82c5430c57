#include <dlfcn.h>

#include "viz/screen/screen.h"

#define SCREEN_MODULE "gcnsim-screen.so"

/* Beside the program in a build tree, and in the library folder once installed. */
static char *module_path(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ?: ".");
    g_autofree char *beside = g_build_filename(folder, SCREEN_MODULE, NULL);
    if (g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    return g_canonicalize_filename(INSTALLED_FOLDER "/" SCREEN_MODULE, folder);
}

const Screen *screen_load(Diag *diag) {
    g_autofree char *path = module_path();
    void *module = dlopen(path, RTLD_NOW);
    const Screen *screen = module ? dlsym(module, "gcnsim_screen") : NULL;
    if (!screen)
        diag_fail(diag, (Span){0},
                  "the window and --png need " SCREEN_MODULE ", which needs SDL2, SDL2_ttf and SDL2_image "
                  "both to be built and to run; --text works without it (%s)",
                  dlerror());
    return screen;
}
