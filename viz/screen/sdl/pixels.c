#include "viz/screen/sdl/pixels.h"

#include <SDL_image.h>

#include "base/files.h"

enum { FONT_SIZE = 13, ROW_LEADING = 2, HATCH_PERIOD = 6, HATCH_WIDTH = 2 };

/* Where Debian, Fedora, Arch and SUSE keep it. */
static const char *const font_folders[] = {"truetype/dejavu", "dejavu-sans-mono-fonts", "dejavu", "TTF", "truetype"};

bool sdl_fail(Diag *diag, const char *action) {
    return diag_fail(diag, (Span){0}, "cannot %s: %s", action, SDL_GetError());
}

static uint32_t dimmed(uint32_t colour) {
    return colour - (colour >> 2 & 0x3f3f3f);
}

static void fill(Canvas *canvas, Rect area, const Style *style) {
    const SDL_Surface *surface = ((PixelCanvas *)canvas)->surface;
    const uint32_t ground = style->texture == TEXTURE_HATCHED ? dimmed(style->colour) : style->colour;
    area = rect_overlap(area, canvas->clip);
    for (int y = area.y; y < rect_bottom(area); y++) {
        uint32_t *line = (uint32_t *)((char *)surface->pixels + y * surface->pitch);
        for (int x = area.x; x < rect_right(area); x++)
            line[x] = ground == style->colour || (x + y) % HATCH_PERIOD < HATCH_WIDTH ? style->colour : ground;
    }
}

static void glyph(Canvas *canvas, Point corner, gunichar character, const Style *style) {
    const PixelCanvas *pixels = (PixelCanvas *)canvas;
    SDL_Surface *shape = g_hash_table_lookup(pixels->glyphs, GUINT_TO_POINTER(character));
    if (!shape) {
        shape = TTF_RenderGlyph32_Blended(pixels->font, character, (SDL_Color){255, 255, 255, 255});
        g_hash_table_insert(pixels->glyphs, GUINT_TO_POINTER(character), shape);
    }
    const Rect clip = canvas->clip;
    SDL_SetClipRect(pixels->surface, &(SDL_Rect){clip.x, clip.y, clip.width, clip.height});
    SDL_SetSurfaceColorMod(shape, style->colour >> 16, style->colour >> 8, style->colour);
    SDL_BlitSurface(shape, NULL, pixels->surface, &(SDL_Rect){corner.x, corner.y + ROW_LEADING / 2});
}

static void arrow(Canvas *canvas, const Point *points, unsigned count, int weight, const Style *style) {
    const Point tip = points[count - 1], heading = point_heading(points[count - 2], tip);
    const int head = 3 + 2 * weight;
    for (unsigned i = 1; i < count; i++) {
        const int short_by = i == count - 1 ? weight : 0;
        const Point end = {points[i].x - heading.x * short_by, points[i].y - heading.y * short_by};
        const Rect line = rect_between(points[i - 1], end);
        fill(canvas,
             (Rect){line.x - weight / 2, line.y - weight / 2, line.width + weight - 1, line.height + weight - 1},
             style);
    }
    for (int back = 0; back < head; back++) {
        const Point middle = {tip.x - heading.x * back, tip.y - heading.y * back};
        const Point half = {heading.y * (3 * back + 1) / 4, heading.x * (3 * back + 1) / 4};
        fill(canvas,
             rect_between((Point){middle.x - half.x, middle.y - half.y}, (Point){middle.x + half.x, middle.y + half.y}),
             style);
    }
}

static TTF_Font *open_font(Diag *diag) {
    const char *chosen = g_getenv("GCNSIM_FONT");
    TTF_Font *font = chosen ? TTF_OpenFont(chosen, FONT_SIZE) : NULL;
    for (size_t i = 0; !chosen && !font && i < G_N_ELEMENTS(font_folders); i++) {
        g_autofree char *path = g_build_filename("/usr/share/fonts", font_folders[i], "DejaVuSansMono.ttf", NULL);
        font = TTF_OpenFont(path, FONT_SIZE);
    }
    if (!font)
        diag_fail(diag, (Span){chosen},
                  "cannot open the font: install DejaVu Sans Mono (fonts-dejavu-core), or set GCNSIM_FONT to the file "
                  "of a monospaced font");
    return font;
}

Canvas *pixels_create(Diag *diag) {
    if (TTF_Init() != 0) {
        sdl_fail(diag, "start SDL2_ttf");
        return NULL;
    }
    TTF_Font *font = open_font(diag);
    if (!font) {
        TTF_Quit();
        return NULL;
    }
    int advance = 0;
    TTF_SetFontHinting(font, TTF_HINTING_LIGHT);
    TTF_GlyphMetrics32(font, 'M', NULL, NULL, NULL, NULL, &advance);
    PixelCanvas *pixels = g_new(PixelCanvas, 1);
    *pixels = (PixelCanvas){
        .canvas = {.column = MAX(advance, 1),
                   .row = TTF_FontHeight(font) + ROW_LEADING,
                   .fill = fill,
                   .glyph = glyph,
                   .arrow = arrow},
        .font = font,
        .glyphs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)SDL_FreeSurface),
    };
    return &pixels->canvas;
}

void pixels_destroy(Canvas *canvas) {
    PixelCanvas *pixels = (PixelCanvas *)canvas;
    g_hash_table_destroy(pixels->glyphs);
    SDL_FreeSurface(pixels->surface);
    TTF_CloseFont(pixels->font);
    g_free(pixels);
    TTF_Quit();
    SDL_Quit(); /* which closes the window */
}

bool pixels_resize(Canvas *canvas, int width, int height, Diag *diag) {
    PixelCanvas *pixels = (PixelCanvas *)canvas;
    SDL_FreeSurface(pixels->surface);
    pixels->surface = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGB888);
    canvas->width = width;
    canvas->height = height;
    return pixels->surface || sdl_fail(diag, "make the picture");
}

static size_t append_bytes(SDL_RWops *stream, const void *data, size_t size, size_t count) {
    g_byte_array_append(stream->hidden.unknown.data1, data, size * count);
    return count;
}

bool pixels_save_png(Canvas *canvas, const char *path, Diag *diag) {
    g_autoptr(GByteArray) png = g_byte_array_new();
    SDL_RWops stream = {.write = append_bytes, .hidden.unknown.data1 = png};
    if (IMG_SavePNG_RW(((PixelCanvas *)canvas)->surface, &stream, false) != 0)
        return sdl_fail(diag, "make a PNG");
    return file_write(path, png->data, png->len, diag);
}
