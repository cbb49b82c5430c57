/* What keys and the mouse do. The help and the buttons come from the same tables. */
#pragma once

#include "viz/view/input.h"
#include "viz/view/view.h"

/* The first key acts with a `direction` of 1, and the second, if there is one, with -1. */
typedef struct Binding {
    gunichar keys[2];
    void (*act)(View *view, int direction); /* NULL in a row that only tells of the mouse */
    const char *label, *help;               /* NULL for a second spelling */
} Binding;

typedef struct Button {
    const char *label;
    gunichar key;
} Button;

extern const Binding bindings[];
extern const size_t binding_count;
extern const Button buttons[];
extern const size_t button_count;

/* In the header, from its right end. */
Rect button_rect(const View *view, size_t index);

void view_take(View *view, const UserInput *input);

/* Its two halves. */
void view_take_key(View *view, gunichar key);
void view_take_mouse(View *view, const UserInput *input);

/* Says what is selected and what is in sight. The caller frees it. */
char *view_title(const View *view);
