/* Shows the pixels in a window, and translates its events. */
#include "viz/screen/sdl/pixels.h"

static const struct {
    SDL_Keycode code;
    gunichar key;
} named_keys[] = {
    {SDLK_LEFT, KEY_LEFT},      {SDLK_RIGHT, KEY_RIGHT},    {SDLK_UP, KEY_UP},
    {SDLK_DOWN, KEY_DOWN},      {SDLK_PAGEUP, KEY_PAGE_UP}, {SDLK_PAGEDOWN, KEY_PAGE_DOWN},
    {SDLK_HOME, KEY_HOME},      {SDLK_END, KEY_END},        {SDLK_RETURN, KEY_ENTER},
    {SDLK_KP_ENTER, KEY_ENTER}, {SDLK_ESCAPE, KEY_ESCAPE},  {SDLK_BACKSPACE, KEY_BACKSPACE},
};

/* Where there is no display, SDL falls back to drivers whose windows nobody can see or close. */
static bool start_video(void) {
    return SDL_Init(SDL_INIT_VIDEO) == 0 &&
           !g_strv_contains((const char *[]){"offscreen", "dummy", NULL}, SDL_GetCurrentVideoDriver());
}

static bool follow_window_size(Canvas *canvas, Diag *diag) {
    int width, height;
    SDL_GetWindowSize(((PixelCanvas *)canvas)->window, &width, &height);
    return (width == canvas->width && height == canvas->height) || pixels_resize(canvas, width, height, diag);
}

static bool open_window(Canvas *canvas, int width, int height, Diag *diag) {
    PixelCanvas *pixels = (PixelCanvas *)canvas;
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (!start_video())
        return diag_fail(diag, (Span){0}, "there is no display for the window; --png FILE and --text need none");
    SDL_Rect room = {0, 0, width, height};
    SDL_GetDisplayUsableBounds(0, &room);
    pixels->window = SDL_CreateWindow("gcnsim", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, MIN(width, room.w),
                                      MIN(height, room.h), SDL_WINDOW_RESIZABLE);
    return pixels->window ? follow_window_size(canvas, diag) : sdl_fail(diag, "open the window");
}

static bool present(Canvas *canvas, const char *title, Diag *diag) {
    const PixelCanvas *pixels = (PixelCanvas *)canvas;
    SDL_Surface *shown = SDL_GetWindowSurface(pixels->window);
    if (!shown || SDL_BlitSurface(pixels->surface, NULL, shown, NULL) != 0 ||
        SDL_UpdateWindowSurface(pixels->window) != 0)
        return sdl_fail(diag, "draw the window");
    SDL_SetWindowTitle(pixels->window, title);
    return true;
}

static UserInput key_input(SDL_Keysym symbol) {
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
        if (named_keys[i].code == symbol.sym)
            return (UserInput){INPUT_KEY, named_keys[i].key};
    return (UserInput){INPUT_NONE};
}

static UserInput button_input(InputKind kind, const SDL_MouseButtonEvent *button) {
    return (UserInput){button->button == SDL_BUTTON_LEFT ? kind : INPUT_NONE, .at = {button->x, button->y},
                       .double_click = button->clicks == 2};
}

static UserInput wheel_input(const SDL_MouseWheelEvent *wheel) {
    const SDL_Keymod modifiers = SDL_GetModState();
    UserInput input = {INPUT_WHEEL, .wheel = {wheel->x, -wheel->y}, .shift = modifiers & KMOD_SHIFT,
                       .control = modifiers & KMOD_CTRL};
    SDL_GetMouseState(&input.at.x, &input.at.y);
    return input;
}

static UserInput translate(const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: return (UserInput){INPUT_CLOSE};
    case SDL_KEYDOWN: return key_input(event->key.keysym);
    case SDL_TEXTINPUT: return (UserInput){INPUT_KEY, g_utf8_get_char(event->text.text)};
    case SDL_MOUSEBUTTONDOWN: return button_input(INPUT_PRESS, &event->button);
    case SDL_MOUSEBUTTONUP: return button_input(INPUT_RELEASE, &event->button);
    case SDL_MOUSEWHEEL: return wheel_input(&event->wheel);
    case SDL_MOUSEMOTION:
        return (UserInput){event->motion.state & SDL_BUTTON_LMASK ? INPUT_DRAG : INPUT_NONE,
                           .at = {event->motion.x, event->motion.y}};
    default: return (UserInput){INPUT_NONE};
    }
}

static bool wait_for_input(Canvas *canvas, UserInput *input, Diag *diag) {
    SDL_Event event;
    if (!SDL_WaitEvent(&event))
        return sdl_fail(diag, "read the window's events");
    *input = translate(&event);
    if (event.type == SDL_WINDOWEVENT)
        input->kind = INPUT_EXPOSE;
    return follow_window_size(canvas, diag);
}

static bool has_input(void) {
    SDL_PumpEvents();
    return SDL_HasEvents(SDL_QUIT, SDL_MOUSEWHEEL);
}

const Screen gcnsim_screen = {
    .create = pixels_create,
    .destroy = pixels_destroy,
    .resize = pixels_resize,
    .save_png = pixels_save_png,
    .open_window = open_window,
    .present = present,
    .wait = wait_for_input,
    .has_input = has_input,
};
